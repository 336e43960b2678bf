package io.refinery.engine.steps.reference;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Parameter;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.EventTime;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.OperatorContext;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Patience;
import io.refinery.engine.step.SortedState;
import io.refinery.engine.step.TimeKey;
import io.refinery.engine.step.Timer;
import io.refinery.engine.value.ByteSink;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins the rows of two inputs whose times lie within a range of each other. A pair is emitted when
 * its second row comes. Each row is held until the other input's watermark has passed its range.
 */
final class IntervalJoin extends InputJoin {
  /** By input. Each entry says whether its row has had a match, and then holds the row. */
  private static final List<String> HELD = List.of("own", "other");

  /** How far the range reaches past the time of a row of each input. */
  private final List<Duration> ahead;

  private final @Nullable EventTime eventTime;

  IntervalJoin(Sides sides, Patience patience) {
    super(sides);
    Duration after = Objects.requireNonNullElse(sides.range().after(), Duration.ZERO);
    Duration before = Objects.requireNonNullElse(sides.range().before(), Duration.ZERO);
    ahead = List.of(after, before);
    long longer = Math.max(after.toMillis(), before.toMillis());
    eventTime =
        sides.times().isEmpty()
            ? null
            : new EventTime(
                sides.times(),
                patience,
                longer,
                time -> time + longer + 1,
                after.toMillis(),
                false);
  }

  @Override
  public @Nullable EventTime eventTime() {
    return eventTime;
  }

  @Override
  public String fingerprint() {
    return "join " + (onlyFilters() ? Parameter.word(sides.type()) + " " : "") + meaning();
  }

  @Override
  Outcome match(Row row, int input, Instant time, OperatorContext context) {
    if (eventTime != null && time.toEpochMilli() < context.watermark(input)) {
      return new Outcome.Late(
          sides.times().get(input).name(),
          "the row is late: those that it could match are no longer held"
              + (context.isReplay() ? "; discard the row, or reprocess" : ""));
    }
    SortedState others = context.sorted(HELD.get(1 - input));
    List<SortedState.Entry> matches =
        others.range(
            TimeKey.of(time.minus(ahead.get(1 - input))),
            TimeKey.after(time.plus(ahead.get(input))),
            onlyFilters() && input == OWN ? 1 : Limits.JOIN_MATCHES + 1);
    if (matches.size() > Limits.JOIN_MATCHES) {
      return new Outcome.Rejected(
          null, "it matches more rows of the other input than the limit of " + Limits.JOIN_MATCHES);
    }
    Outcome outcome =
        onlyFilters()
            ? filter(row, input, time, matches, context)
            : pair(row, input, time, matches, context);
    if (outcome != Outcome.KEEP) {
      return outcome;
    }
    Timer end = endOf(input, time.toEpochMilli());
    if (end.time() > context.watermark(1 - input)) {
      hold(row, input, time, !matches.isEmpty(), context);
      context.setTimer(end);
      return Outcome.HELD;
    }
    return !matches.isEmpty()
            || emitUnmatched(row, input, time.toEpochMilli(), context)
            || input == OTHER
        ? Outcome.HELD
        : Outcome.DROP;
  }

  @Override
  public void onTimer(Timer timer, OperatorContext context) {
    int input = 1 - timer.input();
    Timer end = endOf(input, timer.tag());
    if (end.time() > context.watermark(timer.input())) {
      // An edit has widened the range.
      context.setTimer(end);
      return;
    }
    SortedState held = context.sorted(HELD.get(input));
    List<SortedState.Entry> over = held.between(timer.tag(), timer.tag(), Timer.ROWS_AT_ONCE);
    for (SortedState.Entry entry : over) {
      held.put(entry.key(), null);
      if (entry.value()[0] == 0 && keepsUnmatched(input)) {
        emitUnmatched(rowOf(entry, context), input, timer.tag(), context);
      }
    }
    if (over.size() == Timer.ROWS_AT_ONCE) {
      context.setTimer(timer);
    }
  }

  /** Emits all of the row's pairs, or none. {@code KEEP} says that it may have more. */
  private Outcome pair(
      Row row, int input, Instant time, List<SortedState.Entry> matches, OperatorContext context) {
    List<MadeRow> pairs = new ArrayList<>(matches.size());
    for (SortedState.Entry entry : matches) {
      Row other = rowOf(entry, context);
      long earlier = Math.min(time.toEpochMilli(), TimeKey.timeOf(entry.key()).toEpochMilli());
      MadeRow pair =
          input == OWN
              ? sides.columns().joined(row, other, earlier)
              : sides.columns().joined(other, row, earlier);
      if (pair.outcome() != Outcome.KEEP) {
        return pair.outcome();
      }
      pairs.add(pair);
    }
    pairs.forEach(context::emit);
    for (SortedState.Entry entry : matches) {
      if (entry.value()[0] == 0) {
        byte[] matched = entry.value().clone();
        matched[0] = 1;
        context.sorted(HELD.get(1 - input)).put(entry.key(), matched);
      }
    }
    return Outcome.KEEP;
  }

  /** One match settles a row of a semi or an anti join. */
  private Outcome filter(
      Row row, int input, Instant time, List<SortedState.Entry> matches, OperatorContext context) {
    boolean keepsMatched = sides.type() == Join.Kind.SEMI;
    if (input == OTHER) {
      for (SortedState.Entry entry : matches) {
        context.sorted(HELD.get(OWN)).put(entry.key(), null);
        if (keepsMatched) {
          context.emit(
              MadeRow.of(rowOf(entry, context), TimeKey.timeOf(entry.key()).toEpochMilli()));
        }
      }
    } else if (!matches.isEmpty() && keepsMatched) {
      context.emit(MadeRow.of(row, time.toEpochMilli()));
      return Outcome.HELD;
    } else if (!matches.isEmpty()) {
      return Outcome.DROP;
    }
    return Outcome.KEEP;
  }

  private void hold(Row row, int input, Instant time, boolean isMatched, OperatorContext context) {
    SortedState held = context.sorted(HELD.get(input));
    if (onlyFilters() && input == OTHER) {
      held.put(TimeKey.of(time), new byte[] {1});
    } else {
      byte[] parked = context.park(row);
      held.put(
          TimeKey.of(time, context.nextNumber()),
          new ByteSink(parked.length + 1).put(isMatched ? 1 : 0).put(parked).toArray());
    }
  }

  /** The other input's timer after which nothing can match a row of this time. */
  private Timer endOf(int input, long time) {
    return new Timer(1 - input, time + ahead.get(input).toMillis() + 1, time);
  }

  private static Row rowOf(SortedState.Entry entry, OperatorContext context) {
    return context.restore(Arrays.copyOfRange(entry.value(), 1, entry.value().length));
  }
}
