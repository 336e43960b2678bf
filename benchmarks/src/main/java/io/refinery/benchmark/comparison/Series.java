package io.refinery.benchmark.comparison;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** A contender's rounds at one kind of work. Only the last few count: the others warmed it up. */
final class Series {
  /** Rounds agree if the fastest is no more than this many times as fast as the slowest. */
  private static final double AGREEMENT = 1.1;

  private final int counted;
  private final List<Sample> samples = new ArrayList<>();

  Series(int counted) {
    this.counted = counted;
  }

  static String capReached(String whose, int cap) {
    return "The last rounds of %s still differed by more than a tenth at the cap of %d."
        .formatted(whose, cap);
  }

  void add(Sample sample) {
    samples.add(sample);
  }

  int rounds() {
    return samples.size();
  }

  boolean agrees() {
    return rounds() >= counted && most(Sample::rate) <= AGREEMENT * least(Sample::rate);
  }

  /** NaN before the first round, as are the least and the most. */
  double median(ToDoubleFunction<Sample> figure) {
    return Results.median(figures(figure));
  }

  double least(ToDoubleFunction<Sample> figure) {
    return figures(figure).min().orElse(Double.NaN);
  }

  double most(ToDoubleFunction<Sample> figure) {
    return figures(figure).max().orElse(Double.NaN);
  }

  /** How much faster the fastest round is than the slowest, in percent. NaN for one round. */
  double spread() {
    return figures(Sample::rate).count() < 2
        ? Double.NaN
        : 100 * (most(Sample::rate) / least(Sample::rate) - 1);
  }

  private DoubleStream figures(ToDoubleFunction<Sample> figure) {
    return samples.stream().skip(Math.max(0, rounds() - counted)).mapToDouble(figure);
  }
}
