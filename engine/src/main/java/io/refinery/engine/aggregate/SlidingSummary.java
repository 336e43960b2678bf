package io.refinery.engine.aggregate;

import io.refinery.engine.expression.Call;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.EventTime;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.OperatorContext;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowKey;
import io.refinery.engine.step.SortedState;
import io.refinery.engine.step.TimeColumn;
import io.refinery.engine.step.TimeKey;
import io.refinery.engine.step.Timer;
import io.refinery.engine.step.WrittenRow;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Running figures over a span of time. A row waits until none can come before it. It is then
 * counted in, and the rows that have fallen out of its span are taken out.
 */
public record SlidingSummary(
    RowKey groups,
    Summary summary,
    List<Output> outputs,
    Duration within,
    EventTime eventTime,
    RowSchema rowSchema)
    implements Operator {
  private static final String WAITING = "waiting";
  private static final String COUNTED = "counted";

  /** The tag of a timer that only forgets. Others have the time of the rows that they are for. */
  private static final long FORGET = Long.MAX_VALUE;

  /** Whether a function that needs every value of its group can go by a span of time. */
  public static boolean canKeep(Call call) {
    return RetractableFigures.canKeep(call);
  }

  @Override
  public byte[] key(Row row, int input) {
    return groups.bytes(row);
  }

  @Override
  public String fingerprint() {
    return "running %s within %s of %s %s"
        .formatted(groups.fingerprint(), within, Text.fold(time().name()), summary.figures());
  }

  @Override
  public Outcome process(Row row, int input, OperatorContext context) {
    Instant time = time().of(row);
    Outcome outcome = time == null ? time().reject(row) : summary.read(row, new ArrayList<>());
    if (time == null || outcome != Outcome.KEEP) {
      return outcome;
    } else if (time.toEpochMilli() < context.watermark(0)) {
      return new Outcome.Late(time().name(), "the row is late: later rows have gone on without it");
    }
    byte[] key = TimeKey.of(time, MadeRow.placeOf(row, context), context.nextNumber());
    context.sorted(WAITING).put(key, context.park(row));
    context.setTimer(new Timer(0, time.toEpochMilli() + 1, time.toEpochMilli()));
    return Outcome.HELD;
  }

  @Override
  public void onTimer(Timer timer, OperatorContext context) {
    RetractableFigures figures = new RetractableFigures(summary, context);
    SortedState waiting = context.sorted(WAITING);
    // Rows go on in their order, also where an earlier timer has not got through all of its own.
    List<SortedState.Entry> due =
        waiting.between(Long.MIN_VALUE, timer.time() - 1, Timer.ROWS_AT_ONCE);
    for (SortedState.Entry entry : due) {
      waiting.put(entry.key(), null);
      count(context.restore(entry.value()), TimeKey.timeOf(entry.key()), figures, context);
    }
    if (due.size() == Timer.ROWS_AT_ONCE) {
      context.setTimer(timer);
    } else if (timer.tag() == FORGET) {
      forgetBefore(Instant.ofEpochMilli(timer.time()).minus(within), figures, context);
    }
    figures.save();
  }

  @Override
  public Outcome restore(Row written) {
    for (Column column : summary.columns()) {
      if (written.shape().find(column.name()) == Shape.ABSENT) {
        return new Outcome.Rejected(
            column.name(), "the row went on without this value; add it to the record");
      }
    }
    return WrittenRow.retype(written, rowSchema, null);
  }

  private void count(Row row, Instant time, RetractableFigures figures, OperatorContext context) {
    forgetBefore(time.minus(within), figures, context);
    List<@Nullable Object> arguments = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    long place = context.nextNumber();
    Outcome outcome = summary.read(row, arguments);
    if (outcome == Outcome.KEEP) {
      figures.change(arguments, place, 1);
      outcome = summary.evaluate(row, figures.results(), values);
      if (outcome != Outcome.KEEP) {
        figures.change(arguments, place, -1);
      }
    }
    if (outcome == Outcome.KEEP) {
      byte[] counted = Results.write(arguments, new ByteSink(32).putNumber(place)).toArray();
      context.sorted(COUNTED).put(TimeKey.of(time, place), counted);
      // Rounded up, so that the rows of one span share a timer.
      long span = within.toMillis() + 1;
      context.setTimer(new Timer(0, (Math.floorDiv(time.toEpochMilli(), span) + 2) * span, FORGET));
      for (int i = 0; i < values.size(); i++) {
        outputs.get(i).set(row, values.get(i));
      }
    }
    context.emit(new MadeRow(row, outcome, time.toEpochMilli(), null, null));
  }

  private static void forgetBefore(
      Instant time, RetractableFigures figures, OperatorContext context) {
    SortedState counted = context.sorted(COUNTED);
    for (SortedState.Entry entry :
        counted.range(new byte[0], TimeKey.of(time), Integer.MAX_VALUE)) {
      ByteSource stored = new ByteSource(entry.value());
      long place = stored.number();
      figures.change(Results.read(stored), place, -1);
      counted.put(entry.key(), null);
    }
  }

  private TimeColumn time() {
    return eventTime.columns().get(0);
  }
}
