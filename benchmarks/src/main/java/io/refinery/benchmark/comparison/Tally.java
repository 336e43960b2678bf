package io.refinery.benchmark.comparison;

import java.math.BigDecimal;

/** How many orders an output stands for, and what they add up to. */
record Tally(long orders, BigDecimal amount) {
  static final Tally NONE = new Tally(0, BigDecimal.ZERO);

  static Tally ofCents(long orders, long cents) {
    return new Tally(orders, BigDecimal.valueOf(cents, 2));
  }

  Tally plus(Tally other) {
    return new Tally(orders + other.orders, amount.add(other.amount));
  }

  void require(Tally expected, String output) {
    if (orders != expected.orders || amount.compareTo(expected.amount) != 0) {
      throw new IllegalStateException(output + " holds " + this + ", not " + expected);
    }
  }
}
