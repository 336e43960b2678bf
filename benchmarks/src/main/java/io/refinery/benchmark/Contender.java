package io.refinery.benchmark;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;

/** One of the two things that are timed. Each round has a name, which is also its target topic. */
interface Contender {
  Duration PATIENCE = Duration.ofMinutes(30);
  Duration POLL = Duration.ofMillis(500);

  /** Runs until the whole workload is committed to the round's topic, and stops. */
  void run(String round) throws IOException;

  /** The part of a written record that the check adds up. */
  BigDecimal amountIn(String record);

  /** What a right output adds up to. */
  Tally expected();

  record Tally(long records, BigDecimal amount) {
    public Tally {
      amount = amount.stripTrailingZeros();
    }
  }
}
