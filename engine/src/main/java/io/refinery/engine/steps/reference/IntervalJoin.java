package io.refinery.engine.steps.reference;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Parameter;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.EventTime;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.OperatorContext;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.SortedState;
import io.refinery.engine.step.TimeKey;
import io.refinery.engine.step.Timer;
import io.refinery.engine.step.WaitSettings;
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
 * its second row comes, and a row without one when the other input's watermark has passed its
 * range. On a topic rows are held a while longer, so that one which is somewhat late still finds
 * them all.
 */
final class IntervalJoin extends InputJoin {
  /** By input. Each entry begins with one of the next three, and then holds the row. */
  private static final List<String> HELD = List.of("own", "other");

  private static final byte UNMATCHED = 0;
  private static final byte MATCHED = 1;

  /** Its range has passed without a match, and only a late row can still bring one. */
  private static final byte DISCARDED = 2;

  /** By input, the times of the rows that have been emitted without a match. */
  private static final List<String> ALONE = List.of("own alone", "other alone");

  private static final Duration MOST_OVERTIME = Duration.ofHours(1);

  /** How far the range reaches past the time of a row of each input. */
  private final List<Duration> ahead;

  /** How many milliseconds a row is held beyond its range. */
  private final long overtime;

  private final @Nullable EventTime eventTime;

  IntervalJoin(Sides sides, WaitSettings waitSettings, boolean isStream) {
    super(sides);
    Duration after = Objects.requireNonNullElse(sides.range().after(), Duration.ZERO);
    Duration before = Objects.requireNonNullElse(sides.range().before(), Duration.ZERO);
    ahead = List.of(after, before);
    long longer = sides.range().length().toMillis();
    overtime = isStream ? Math.min(longer, MOST_OVERTIME.toMillis()) : 0;
    eventTime =
        sides.times().isEmpty()
            ? null
            : new EventTime(
                sides.times(),
                waitSettings,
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
    long millis = time.toEpochMilli();
    byte[] from = TimeKey.of(time.minus(ahead.get(1 - input)));
    byte[] to = TimeKey.after(time.plus(ahead.get(input)));
    if (eventTime != null && millis < context.watermark(input)) {
      if (millis + overtime < context.watermark(input)) {
        return late(input, "those that it could match are no longer held", context);
      } else if (!context.sorted(ALONE.get(1 - input)).range(from, to, 1).isEmpty()) {
        return late(input, "a row that it matches has been written without it", context);
      }
    }
    List<SortedState.Entry> matches =
        context
            .sorted(HELD.get(1 - input))
            .range(from, to, onlyFilters() && input == OWN ? 1 : Limits.JOIN_MATCHES + 1);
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
    Timer end = endOf(input, millis, 0);
    boolean isKept = endOf(input, millis, overtime).time() > context.watermark(1 - input);
    boolean mayGoAlone = matches.isEmpty() && keepsUnmatched(input);
    if (mayGoAlone && end.time() <= context.watermark(1 - input)) {
      emitAlone(row, input, time, isKept, context);
    } else if (isKept) {
      hold(row, input, time, !matches.isEmpty(), context);
      context.setTimer(
          mayGoAlone || (matches.isEmpty() && input == OWN) ? end : dropOf(input, millis));
    } else if (matches.isEmpty() && input == OWN) {
      return Outcome.DROP;
    }
    return Outcome.HELD;
  }

  @Override
  public void onTimer(Timer timer, OperatorContext context) {
    int input = 1 - timer.input();
    Timer end = endOf(input, timer.tag(), 0);
    if (end.time() > context.watermark(timer.input())) {
      // An edit has widened the range.
      context.setTimer(end);
      return;
    }
    boolean areKept = endOf(input, timer.tag(), overtime).time() > context.watermark(timer.input());
    long from = areKept ? timer.tag() : firstDroppedBy(timer);
    SortedState held = context.sorted(HELD.get(input));
    int removed = 0;
    for (SortedState.Entry entry : held.between(from, timer.tag(), Timer.ROWS_AT_ONCE)) {
      boolean goesAlone = entry.value()[0] == UNMATCHED && keepsUnmatched(input);
      if (goesAlone) {
        emitAlone(rowOf(entry, context), input, TimeKey.timeOf(entry.key()), areKept, context);
      } else if (entry.value()[0] == UNMATCHED && input == OWN) {
        context.discard(parkedIn(entry));
        held.put(entry.key(), marked(entry, DISCARDED));
      }
      if (goesAlone || !areKept) {
        held.put(entry.key(), null);
        removed++;
      }
    }
    if (removed == Timer.ROWS_AT_ONCE) {
      context.setTimer(timer);
    } else if (areKept) {
      context.setTimer(dropOf(input, timer.tag()));
    } else {
      SortedState alone = context.sorted(ALONE.get(input));
      List<SortedState.Entry> notes = alone.between(from, timer.tag(), Timer.ROWS_AT_ONCE);
      notes.forEach(entry -> alone.put(entry.key(), null));
      if (notes.size() == Timer.ROWS_AT_ONCE) {
        context.setTimer(timer);
      }
    }
  }

  /** Its time is noted for as long as a late row could come that would have matched it. */
  private void emitAlone(
      Row row, int input, Instant time, boolean isNoted, OperatorContext context) {
    emitUnmatched(row, input, time.toEpochMilli(), context);
    if (isNoted) {
      context.sorted(ALONE.get(input)).put(TimeKey.of(time), new byte[] {0});
      context.setTimer(dropOf(input, time.toEpochMilli()));
    }
  }

  private Outcome late(int input, String why, OperatorContext context) {
    return late(input, why + (context.isReplay() ? "; discard the row, or reprocess" : ""));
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
      reclaim(entry, context);
      if (entry.value()[0] != MATCHED) {
        context.sorted(HELD.get(1 - input)).put(entry.key(), marked(entry, MATCHED));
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
          reclaim(entry, context);
          context.emit(
              MadeRow.of(rowOf(entry, context), TimeKey.timeOf(entry.key()).toEpochMilli()));
        } else {
          context.discard(parkedIn(entry));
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
      held.put(TimeKey.of(time), new byte[] {MATCHED});
    } else {
      byte[] parked = context.park(row);
      held.put(
          TimeKey.of(time, context.nextNumber()),
          new ByteSink(parked.length + 1)
              .put(isMatched ? MATCHED : UNMATCHED)
              .put(parked)
              .toArray());
    }
  }

  /** The other input's timer for so long after the range of a row of this time has ended. */
  private Timer endOf(int input, long time, long after) {
    return new Timer(1 - input, time + ahead.get(input).toMillis() + after + 1, time);
  }

  /**
   * The timer that drops a row. No row that could match it is taken after its overtime, so it can
   * stay a little longer, and share the timer with the key's other rows of about its time.
   */
  private Timer dropOf(int input, long time) {
    long stretch = Math.max(1, Long.highestOneBit(overtime / 2));
    return endOf(input, time | (stretch - 1), overtime);
  }

  /**
   * The ones at the end of a tag tell how long its stretch can be, whatever edits have come since.
   */
  private static long firstDroppedBy(Timer timer) {
    long stretch = Long.lowestOneBit(~timer.tag() | Long.highestOneBit(MOST_OVERTIME.toMillis()));
    return timer.tag() - stretch + 1;
  }

  private static void reclaim(SortedState.Entry entry, OperatorContext context) {
    if (entry.value()[0] == DISCARDED) {
      context.reclaim(parkedIn(entry));
    }
  }

  private static byte[] marked(SortedState.Entry entry, byte mark) {
    byte[] value = entry.value().clone();
    value[0] = mark;
    return value;
  }

  private static Row rowOf(SortedState.Entry entry, OperatorContext context) {
    return context.restore(parkedIn(entry));
  }

  private static byte[] parkedIn(SortedState.Entry entry) {
    return Arrays.copyOfRange(entry.value(), 1, entry.value().length);
  }
}
