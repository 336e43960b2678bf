package io.refinery.benchmark.comparison;

import static io.refinery.benchmark.comparison.Entry.BASE;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The medians of the rounds, and the targets, as Markdown. */
final class Results {
  private static final double MEGABYTE = 1 << 20;

  /** A heap is flat if it grows by no more than this. */
  private static final double FLAT = 1.25;

  private record Target(String title, Entry ours, Entry theirs, double least) {}

  private static final List<Target> TARGETS =
      List.of(
          new Target("Stream, to Flink SQL", Entry.STREAM, Entry.FLINK, 1.5),
          new Target("Stream, to the flow by hand", Entry.STREAM, Entry.JACKSON, 1.3),
          new Target("Stream, to the pass-through", Entry.STREAM, Entry.PASS_THROUGH, 0.8),
          new Target(
              "Costly steps on four partitions, to one",
              Entry.FOUR_PARTITIONS,
              Entry.ONE_PARTITION,
              1.5),
          new Target("With profiling, to without", Entry.PROFILED, Entry.STREAM, 0.6),
          new Target("Protobuf, to Avro", Entry.PROTOBUF, Entry.AVRO, 1),
          new Target("CSV, to Miller", Entry.CSV, Entry.CSV_MILLER, 3),
          new Target("CSV, to DuckDB", Entry.CSV, Entry.CSV_DUCKDB, 1),
          new Target("`profile`, to `SUMMARIZE`", Entry.PROFILE, Entry.SUMMARIZE, 0.5),
          new Target("Ten times the records, to the base", Entry.MORE_RECORDS, BASE, 0.9),
          new Target("Ten times the reference, to the base", Entry.LARGER_REFERENCE, BASE, 0.7));

  private final Map<Entry, List<Sample>> samples = new EnumMap<>(Entry.class);
  private final List<String> notes = new ArrayList<>();

  static double median(DoubleStream figures) {
    double[] sorted = figures.sorted().toArray();
    return sorted.length == 0
        ? Double.NaN
        : (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }

  /** NaN if the entry has not run. */
  double median(Entry entry, ToDoubleFunction<Sample> figure) {
    return median(samples.getOrDefault(entry, List.of()).stream().mapToDouble(figure));
  }

  void add(Entry entry, Sample sample) {
    samples.computeIfAbsent(entry, first -> new ArrayList<>()).add(sample);
  }

  void note(String sentence) {
    notes.add("- " + sentence + "\n");
  }

  String markdown() {
    return Stream.of(figures(), targets(), String.join("", notes))
        .filter(block -> !block.isEmpty())
        .collect(Collectors.joining("\n"));
  }

  private String figures() {
    return table(
        "| Part | Contender | Records | Seconds | Records a second | CPU, µs a record | Resident, MB | Live heap, MB |\n|---|---|--:|--:|--:|--:|--:|--:|\n",
        samples.keySet().stream()
            .map(
                entry ->
                    row(
                        entry.part.word(),
                        entry.title,
                        number("%,.0f", median(entry, Sample::records)),
                        number("%.2f", median(entry, Sample::seconds)),
                        compared(entry, "%,.0f", Sample::rate),
                        compared(entry, "%.1f", Sample::cpuMicros),
                        compared(entry, "%,.0f", sample -> sample.resident() / MEGABYTE),
                        compared(entry, "%,.0f", sample -> sample.liveHeap() / MEGABYTE))));
  }

  private String targets() {
    Stream<String> rates =
        TARGETS.stream()
            .map(
                target -> {
                  double ratio = ratio(target.ours(), target.theirs(), Sample::rate);
                  return verdict(
                      target.title(), "at least " + target.least(), ratio, ratio >= target.least());
                });
    Stream<String> heaps =
        Stream.of(Entry.MORE_RECORDS, Entry.LARGER_REFERENCE)
            .map(
                entry -> {
                  double ratio = ratio(entry, BASE, Sample::liveHeap);
                  return verdict(
                      entry.title + ": live heap", "at most " + FLAT, ratio, ratio <= FLAT);
                });
    double cores = median(Entry.FOUR_PARTITIONS, sample -> sample.cpuSeconds() / sample.seconds());
    String used =
        verdict("Costly steps on four partitions: cores used", "at least 1.5", cores, cores >= 1.5);
    return table(
        "| Ratio | Target | Measured | |\n|---|---|--:|---|\n",
        Stream.of(rates, heaps, Stream.of(used)).flatMap(rows -> rows));
  }

  private static String verdict(String title, String target, double ratio, boolean met) {
    return Double.isNaN(ratio)
        ? ""
        : row(title, target + "×", number("%.2f×", ratio), met ? "met" : "missed");
  }

  private String compared(Entry entry, String format, ToDoubleFunction<Sample> figure) {
    return number(format, median(entry, figure))
        + entry
            .baseline()
            .filter(baseline -> baseline != entry)
            .map(baseline -> number(" (%.2f×)", ratio(entry, baseline, figure)))
            .orElse("");
  }

  private double ratio(Entry entry, Entry other, ToDoubleFunction<Sample> figure) {
    return median(entry, figure) / median(other, figure);
  }

  private static String table(String head, Stream<String> rows) {
    String body = rows.collect(Collectors.joining());
    return body.isEmpty() ? "" : head + body;
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  private static String number(String format, double value) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
  }
}
