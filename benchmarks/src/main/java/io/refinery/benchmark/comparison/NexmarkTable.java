package io.refinery.benchmark.comparison;

import static io.refinery.benchmark.comparison.Markdown.number;
import static io.refinery.benchmark.comparison.Markdown.row;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Each query's rates, and the targets over all of them, as Markdown. */
final class NexmarkTable {
  static final String HEAD =
      "| Query | Events | Refinery, a second | Flink SQL, a second | Ratio | Spreads | CPU, µs an event | Flink's | Flink's tasks | Records written | Flink's | |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|---|\n";

  private static final double LEAST_MEAN = 1.5;
  private static final double LEAST_EACH = 0.8;

  private final List<Line> lines = new ArrayList<>();

  /** An engine's rounds at one query, and how many records it wrote in the last. */
  record Side(Series rounds, long written, int tasks) {}

  record Line(String query, Side ours, Side flink) {
    double ratio() {
      return ours.rounds.median(Sample::rate) / flink.rounds.median(Sample::rate);
    }

    String markdown() {
      return row(
          query,
          number("%,.0f", ours.rounds.median(Sample::records)),
          number("%,.0f", ours.rounds.median(Sample::rate)),
          number("%,.0f", flink.rounds.median(Sample::rate)),
          number("%.2f×", ratio()),
          number("%.0f%%", ours.rounds.spread()) + number(", %.0f%%", flink.rounds.spread()),
          number("%.1f", ours.rounds.median(Sample::cpuMicros)),
          number("%.1f", flink.rounds.median(Sample::cpuMicros)),
          String.valueOf(flink.tasks),
          number("%,.0f", (double) ours.written),
          number("%,.0f", (double) flink.written),
          ratio() >= LEAST_EACH ? "met" : "missed");
    }
  }

  void add(Line line) {
    lines.add(line);
  }

  String figures() {
    return Markdown.table(HEAD, lines.stream().map(Line::markdown));
  }

  Stream<String> verdicts() {
    return lines.stream().min(Comparator.comparingDouble(Line::ratio)).stream()
        .flatMap(
            slowest ->
                Stream.of(
                    Target.atLeast(
                            "Nexmark, to Flink SQL: geometric mean of %d queries"
                                .formatted(lines.size()),
                            LEAST_MEAN)
                        .verdict(
                            mean(Line::ratio),
                            mean(
                                line ->
                                    line.ours.rounds.least(Sample::rate)
                                        / line.flink.rounds.most(Sample::rate)),
                            mean(
                                line ->
                                    line.ours.rounds.most(Sample::rate)
                                        / line.flink.rounds.least(Sample::rate))),
                    Target.atLeast(
                            "Nexmark, to Flink SQL: the slowest query, " + slowest.query,
                            LEAST_EACH)
                        .verdict(slowest.ours.rounds, slowest.flink.rounds, Sample::rate)));
  }

  private double mean(ToDoubleFunction<Line> ratio) {
    return Math.exp(lines.stream().mapToDouble(ratio).map(Math::log).average().orElseThrow());
  }
}
