package io.refinery.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.EventTime;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.OperatorContext;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Timer;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.step.WrittenRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An aggregate by windows on a topic. It gives the rows that {@link Aggregation} would. */
public final class OpenWindows implements Operator {
  static final String LACKING = "the window closed without this value; add it to the record";

  private static final String LATE = "the row is late: its window has closed";
  private static final String FORGOTTEN =
      LATE + ", and is not kept any more, so it cannot be corrected; discard the row, or reprocess";
  private static final String COUNTED_BELOW =
      LATE
          + ", and a later step remembers it, so it cannot be corrected; discard the row, or reprocess";
  private static final Duration CORRECTABLE = Duration.ofDays(1);

  private final Grouping grouping;
  private final Summary summary;

  private final PaneLayout paning;
  private final RowSchema rowSchema;
  private final Duration correctable;
  private final EventTime eventTime;

  /** The schema is that of the rows that it makes. */
  public OpenWindows(
      Grouping grouping, Summary summary, RowSchema rowSchema, @Nullable Duration retention) {
    this.grouping = grouping;
    this.summary = summary;
    this.rowSchema = rowSchema;
    correctable = retention == null ? CORRECTABLE : retention;

    Window window = requireNonNull(grouping.window());
    paning = PaneLayout.of(window, summary);
    eventTime =
        new EventTime(
            List.of(grouping.time()),
            window.waitSettings(),
            paning.delay(),
            this::lastEnd,
            0,
            true);
  }

  @Override
  public byte[] key(Row row, int input) {
    return grouping.key(row);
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
  public Duration retention() {
    return correctable;
  }

  @Override
  public EventTime eventTime() {
    return eventTime;
  }

  @Override
  public MadeRow.Kind makes() {
    return MadeRow.Kind.WINDOW;
  }

  /** A late row is rejected, unless it is replayed and its windows can be corrected. */
  @Override
  public Outcome process(Row row, int input, OperatorContext context) {
    Instant moment = grouping.time().of(row);
    if (moment == null) {
      return grouping.time().reject(row);
    }
    Panes panes = new Panes(context);
    if (!isLate(moment, panes)) {
      return count(row, panes, paning.spots(moment));
    }
    String refusal = null;
    if (!context.isReplay()) {
      refusal = LATE;
    } else if (context.isRememberedBelow()) {
      refusal = COUNTED_BELOW;
    } else if (!paning.canCorrect(moment, context.expiredUpTo(), panes)) {
      refusal = FORGOTTEN;
    }
    return refusal == null
        ? count(row, panes, paning.lateSpots(moment, context.watermark(0), panes))
        : new Outcome.Late(grouping.time().name(), refusal);
  }

  @Override
  public void onTimer(Timer timer, OperatorContext context) {
    Panes panes = new Panes(context);
    long closed = Math.max(context.watermark(0), context.flushedUpTo());
    byte[] stored = paning.close(timer.tag(), closed, panes);
    if (stored != null) {
      Pane pane = new Pane(summary, Pane.spanOf(stored), panes).with(stored);
      List<Row> replaced = pane.hasLateRows() ? takeInWritten(pane, panes) : List.of();
      MadeRow.Revision revision = pane.revision() == 0 ? null : revision(pane, panes, replaced);
      context.emit(result(pane, pane.span(), revision, panes).placed(pane.place(), context));
      long end = PaneLayout.end(pane.span());
      if (context.isRememberedBelow() && end <= context.watermark(0) && revision == null) {
        // No replay may correct it, and the watermark alone tells that its rows are late.
        pane.forget(panes);
        context.skipRetention(end);
      } else {
        panes.putWritten(end, pane.encode(context.slots()));
      }
    }
  }

  @Override
  public boolean onExpiry(long end, OperatorContext context) {
    Panes panes = new Panes(context);
    byte[] written = panes.written(end);
    if (written != null) {
      Pane.forget(written, panes);
      panes.putWritten(end, null);
    }
    return written != null;
  }

  @Override
  public Outcome restore(Row written) {
    return WrittenRow.retype(written, rowSchema, LACKING);
  }

  /** The time by which each window that holds this time or an earlier one has ended. */
  private long lastEnd(long time) {
    Instant latest = Instant.ofEpochMilli(time).plusNanos(999_999);
    return PaneLayout.end(paning.spots(latest).get(0).span());
  }

  /** Whether a row belongs in a closed window, or in one that was written for a stray. */
  private boolean isLate(Instant moment, Panes panes) {
    long time = moment.toEpochMilli();
    long closed = panes.context().watermark(0);
    return (time < closed && paning.isLate(moment, closed, panes))
        || (time < panes.context().flushedUpTo()
            && paning.spots(moment).stream()
                .anyMatch(spot -> paning.written(spot.span(), panes) != null));
  }

  private Outcome count(Row row, Panes panes, List<PaneLayout.Spot> spots) {
    List<@Nullable Object> arguments = new ArrayList<>();
    Outcome outcome = summary.read(row, arguments);
    if (outcome != Outcome.KEEP) {
      return outcome;
    }
    PaneRow counted =
        new PaneRow(summary, grouping.label(row), MadeRow.placeOf(row, panes.context()), arguments);
    for (PaneLayout.Spot spot : spots) {
      if (counted.countIn(spot, panes)) {
        panes.remind(PaneLayout.end(spot.span()), spot.slot());
      }
    }
    return Outcome.HELD;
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
        .map(earlier -> result(earlier, earlier.span(), null, panes).row())
        .toList();
  }

  @Override
  public WholeAction bounded() {
    return Aggregation.toRows(grouping, summary);
  }

  private MadeRow.Revision revision(Pane pane, Panes panes, List<Row> replaced) {
    byte[] next = panes.writtenAfter(PaneLayout.end(pane.span()));
    Row inNext = next == null ? null : result(pane, Pane.spanOf(next), null, panes).row();
    return new MadeRow.Revision(pane.revision(), replaced, inNext);
  }

  private MadeRow result(
      Pane pane, Window.Span span, MadeRow.@Nullable Revision revision, Panes panes) {
    return summary.rowOf(
        grouping,
        rowSchema,
        pane.labelIn(span),
        pane.results(panes),
        span.start().toEpochMilli(),
        revision);
  }
}
