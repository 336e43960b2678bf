package io.refinery.engine.step;

import java.time.Duration;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * How an operator goes by the times of its rows. Lengths are in milliseconds.
 *
 * @param columns one for each input
 * @param delay the most that an emitted row's time lies behind the timers that have fired
 * @param lastTimer the time by which rows up to a given time have had all their timers
 * @param lead how far ahead of the first input a bounded run takes the second
 * @param summarizes whether its state grows with its groups, and not with its rows. It can then
 *     afford to pass over no partition until the whole flow has caught up, and a quiet topic fires
 *     its timers also for rows far ahead of all others
 */
public record EventTime(
    List<TimeColumn> columns,
    WaitSettings waitSettings,
    long delay,
    LongUnaryOperator lastTimer,
    long lead,
    boolean summarizes) {

  /** For an operator that is done with a row once the watermark is this far past its time. */
  public static EventTime of(TimeColumn column, WaitSettings waitSettings, Duration wait) {
    long delay = wait.toMillis();
    return new EventTime(List.of(column), waitSettings, delay, time -> time + delay + 1, 0, false);
  }
}
