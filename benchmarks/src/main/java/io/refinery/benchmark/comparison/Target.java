package io.refinery.benchmark.comparison;

import static io.refinery.benchmark.comparison.Markdown.number;
import static io.refinery.benchmark.comparison.Markdown.row;

import java.util.function.ToDoubleFunction;

/** A bound on a ratio. */
record Target(String title, boolean isUpper, double bound) {
  static final String HEAD = "| Ratio | Target | Measured | Range | |\n|---|---|--:|--:|---|\n";

  static Target atLeast(String title, double bound) {
    return new Target(title, false, bound);
  }

  static Target atMost(String title, double bound) {
    return new Target(title, true, bound);
  }

  /** The ratio of the medians, and its range over all pairs of rounds. */
  String verdict(Series ours, Series theirs, ToDoubleFunction<Sample> figure) {
    return verdict(
        ours.median(figure) / theirs.median(figure),
        ours.least(figure) / theirs.most(figure),
        ours.most(figure) / theirs.least(figure));
  }

  /** A row of the table, or nothing if the ratio was not measured. */
  String verdict(double ratio, double least, double most) {
    if (Double.isNaN(ratio)) {
      return "";
    }
    return row(
        title,
        (isUpper ? "at most " : "at least ") + bound + "×",
        number("%.2f×", ratio),
        least < most ? number("%.2f to ", least) + number("%.2f", most) : "",
        (isUpper ? ratio <= bound : ratio >= bound) ? "met" : "missed");
  }
}
