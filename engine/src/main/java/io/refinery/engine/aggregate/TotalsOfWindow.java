package io.refinery.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.EventTime;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.OperatorContext;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.PerWindow;
import io.refinery.engine.step.TimeColumn;
import io.refinery.engine.step.Timer;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.step.WrittenRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An aggregate on a topic whose groups each lie in one window of a step above. */
public record TotalsOfWindow(
    Grouping grouping, Summary summary, RowSchema rowSchema, EventTime eventTime)
    implements Operator {
  private static final long SLOT = 0;

  @Override
  public byte[] key(Row row, int input) {
    return grouping.key(row);
  }

  @Override
  public String fingerprint() {
    return "totals " + grouping.fingerprint() + " " + String.join(" ", figures());
  }

  @Override
  public List<String> figures() {
    return summary.figures();
  }

  @Override
  public MadeRow.Kind makes() {
    return MadeRow.Kind.WINDOW;
  }

  @Override
  public Outcome process(Row row, int input, OperatorContext context) {
    TimeColumn column = eventTime.columns().get(0);
    Instant start = column.of(row);
    List<@Nullable Object> arguments = new ArrayList<>();
    Outcome outcome = start == null ? column.reject(row) : summary.read(row, arguments);
    if (start == null || outcome != Outcome.KEEP) {
      return outcome;
    } else if (start.toEpochMilli() < context.watermark(0)) {
      return new Outcome.Late(column.name(), PerWindow.LATE);
    }
    PaneRow counted =
        new PaneRow(summary, grouping.label(row), MadeRow.placeOf(row, context), arguments);
    PaneLayout.Spot spot = new PaneLayout.Spot(SLOT, new Window.Span(start, start), false);
    if (counted.countIn(spot, new Panes(context))) {
      context.setTimer(Timer.at(start.toEpochMilli() + 1));
    }
    return Outcome.HELD;
  }

  @Override
  public void onTimer(Timer timer, OperatorContext context) {
    Panes panes = new Panes(context);
    byte[] stored = requireNonNull(panes.get(SLOT));
    Pane pane = new Pane(summary, Pane.spanOf(stored), panes).with(stored);
    MadeRow made =
        summary.rowOf(
            grouping, rowSchema, pane.label(), pane.results(panes), timer.time() - 1, null);
    context.emit(made.placed(pane.place(), context));
    Pane.forget(stored, panes);
    panes.put(SLOT, null);
  }

  @Override
  public Outcome restore(Row written) {
    return WrittenRow.retype(written, rowSchema, OpenWindows.LACKING);
  }

  @Override
  public WholeAction bounded() {
    return Aggregation.toRows(grouping, summary);
  }
}
