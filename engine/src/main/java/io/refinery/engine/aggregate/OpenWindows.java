package io.refinery.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.step.WindowAction;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An aggregate by windows on a topic. It gives the rows that {@link Aggregation} would. */
public final class OpenWindows implements WindowAction {
  private static final Duration CORRECTABLE = Duration.ofDays(1);

  private final Grouping grouping;
  private final Summary summary;
  private final Window window;
  private final PaneLayout paning;
  private final RowSchema rowSchema;
  private final Duration correctable;

  /** The heading is that of the rows that it makes. */
  public OpenWindows(
      Grouping grouping, Summary summary, RowSchema rowSchema, @Nullable Duration retention) {
    this.grouping = grouping;
    this.summary = summary;
    this.rowSchema = rowSchema;
    correctable = retention == null ? CORRECTABLE : retention;
    window = requireNonNull(grouping.window());
    paning = PaneLayout.of(window, summary);
  }

  @Override
  public byte[] key(Row row) {
    return grouping.key(row);
  }

  @Override
  public @Nullable Instant time(Row row) {
    return grouping.moment(row) instanceof Instant moment ? moment : null;
  }

  @Override
  public String fingerprint() {
    return "aggregate " + grouping.fingerprint() + " " + String.join(" ", figures());
  }

  @Override
  public List<String> figures() {
    return summary.figures();
  }

  @Override
  public Duration correctable() {
    return correctable;
  }

  /** Drops what was put aside for the pane of a written window. It needs nothing of the step. */
  public static void forget(byte[] written, Panes panes) {
    Pane.forget(written, panes);
  }

  @Override
  public Patience patience() {
    return window.patience();
  }

  @Override
  public String timeColumn() {
    return grouping.time().name();
  }

  @Override
  public long lastEnd(long time) {
    Instant latest = Instant.ofEpochMilli(time).plusNanos(999_999);
    return PaneLayout.end(paning.spots(latest).get(0).span());
  }

  @Override
  public boolean isLate(Row row, long closed, Panes panes) {
    Instant moment = time(row);
    return moment != null && paning.isLate(moment, closed, panes);
  }

  @Override
  public boolean isInWritten(Row row, Panes panes) {
    Instant moment = time(row);
    return moment != null
        && paning.spots(moment).stream()
            .anyMatch(spot -> paning.written(spot.span(), panes) != null);
  }

  @Override
  public boolean canCorrect(Row row, long forgotten, Panes panes) {
    return paning.canCorrect(requireNonNull(time(row)), forgotten, panes);
  }

  @Override
  public Outcome add(Row row, long place, Panes panes) {
    return count(row, place, panes, paning::spots);
  }

  @Override
  public Outcome correct(Row row, long place, long closed, Panes panes) {
    return count(row, place, panes, moment -> paning.lateSpots(moment, closed, panes));
  }

  private Outcome count(
      Row row, long place, Panes panes, Function<Instant, List<PaneLayout.Spot>> spots) {
    Object moment = requireNonNull(grouping.moment(row));
    if (moment instanceof Failure failure) {
      return new Outcome.Rejected(timeColumn(), failure.reason());
    }
    List<@Nullable Object> arguments = new ArrayList<>();
    Outcome outcome = summary.read(row, arguments);
    if (outcome != Outcome.KEEP) {
      return outcome;
    }
    byte[] label = grouping.label(row);
    for (PaneLayout.Spot spot : spots.apply((Instant) moment)) {
      byte[] stored = panes.get(spot.slot());
      if (stored == null || (spot.isLate() && Pane.isClosed(stored))) {
        stored = null;
        panes.remind(PaneLayout.end(spot.span()), spot.slot());
      }
      Pane pane = new Pane(summary, spot.span(), panes).with(stored);
      pane.add(label, place, arguments, spot.isLate());
      panes.put(spot.slot(), pane.stored());
    }
    return Outcome.KEEP;
  }

  @Override
  public @Nullable Result look(long slot, long closed, Panes panes) {
    byte[] stored = paning.close(slot, closed, panes);
    if (stored == null) {
      return null;
    }
    Pane pane = new Pane(summary, Pane.spanOf(stored), panes).with(stored);
    List<Row> replaced = pane.hasLateRows() ? takeInWritten(pane, panes) : List.of();
    Revision revision = pane.revision() == 0 ? null : revision(pane, panes, replaced);
    Result result = result(pane.label(), pane.results(), revision);
    panes.putWritten(PaneLayout.end(pane.span()), pane.stored());
    return result;
  }

  /** Gives the rows of those whose times differ from the corrected window's. */
  private List<Row> takeInWritten(Pane pane, Panes panes) {
    List<Pane> taken = new ArrayList<>();
    byte[] written;
    while ((written = paning.written(pane.span(), panes)) != null) {
      Pane earlier = new Pane(summary, Pane.spanOf(written), panes).with(written);
      taken.add(earlier);
      panes.putWritten(PaneLayout.end(earlier.span()), null);
      pane.revise(written, earlier.revision());
    }
    return taken.stream()
        .filter(earlier -> !earlier.span().equals(pane.span()))
        .map(earlier -> result(earlier.label(), earlier.results(), null).row())
        .toList();
  }

  @Override
  public Outcome apply(Row row, KeyState state) {
    Instant moment = time(row);
    List<@Nullable Object> arguments = new ArrayList<>();
    if (moment == null || summary.read(row, arguments) != Outcome.KEEP) {
      return Outcome.DROP;
    }
    Accumulators alone = new Accumulators(summary.measures());
    alone.add(arguments, 0);
    Window.Span span = paning.spots(moment).get(0).span();
    List<@Nullable Object> results =
        alone.results(
            measure ->
                Stream.ofNullable(arguments.get(measure)).map(KeptValues::encode).iterator());
    Result result = result(Grouping.label(grouping.label(row), span), value -> results, null);
    return result.outcome() == Outcome.KEEP
        ? new Outcome.Rows(List.of(result.row()))
        : result.outcome();
  }

  @Override
  public Outcome restore(Row written) {
    for (Column column : rowSchema.columns()) {
      int position = written.shape().find(column.name());
      if (position == Shape.ABSENT) {
        return new Outcome.Rejected(
            column.name(), "the window closed without this value; add it to the record");
      }
      Object typed = Conversion.to(column.type()).apply(written.get(position));
      if (typed instanceof Failure failure) {
        return new Outcome.Rejected(column.name(), failure.reason());
      }
      written.set(position, typed);
    }
    return Outcome.KEEP;
  }

  @Override
  public WholeAction toTheEnd() {
    return Aggregation.toRows(grouping, summary);
  }

  private Revision revision(Pane pane, Panes panes, List<Row> replaced) {
    byte[] next = panes.writtenAfter(PaneLayout.end(pane.span()));
    Row inNext =
        next == null ? null : result(pane.labelIn(Pane.spanOf(next)), pane.results(), null).row();
    return new Revision(pane.revision(), replaced, inNext);
  }

  private Result result(
      byte[] label,
      IntFunction<@Nullable List<@Nullable Object>> results,
      @Nullable Revision revision) {
    Row group = grouping.row(label, 1);
    List<@Nullable Object> values = new ArrayList<>(group.toObject().values());
    Outcome outcome = summary.evaluate(group, results, values);
    Shape shape = rowSchema.shape();
    if (outcome instanceof Outcome.Rejected rejected) {
      List<String> names = new ArrayList<>(rowSchema.names());
      int failed = names.indexOf(rejected.column());
      names.remove(failed);
      values.remove(failed);
      shape = Shape.of(names);
    }
    return new Result(
        Row.of(shape, values, group.origin()), outcome, grouping.name(group), revision);
  }
}
