package io.refinery.benchmark.comparison;

import static io.refinery.benchmark.comparison.Entry.BASE;
import static io.refinery.benchmark.comparison.Markdown.number;
import static io.refinery.benchmark.comparison.Markdown.row;
import static io.refinery.benchmark.comparison.Markdown.table;
import static io.refinery.benchmark.comparison.Target.atLeast;
import static io.refinery.benchmark.comparison.Target.atMost;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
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

  private final int rounds;
  private final Map<Entry, Series> measured = new EnumMap<>(Entry.class);
  private final NexmarkTable nexmark = new NexmarkTable();
  private final List<String> notes = new ArrayList<>();

  /** Each contender's last so many rounds count. */
  Results(int rounds) {
    this.rounds = rounds;
  }

  static double median(DoubleStream figures) {
    double[] sorted = figures.sorted().toArray();
    return sorted.length == 0
        ? Double.NaN
        : (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }

  /** NaN if the entry has not run. */
  double median(Entry entry, ToDoubleFunction<Sample> figure) {
    return of(entry).median(figure);
  }

  Series of(Entry entry) {
    return measured.computeIfAbsent(entry, first -> new Series(rounds));
  }

  NexmarkTable nexmark() {
    return nexmark;
  }

  void note(String sentence) {
    notes.add("- " + sentence + "\n");
  }

  String markdown() {
    return Stream.of(
            figures(),
            nexmark.figures(),
            Markdown.table(Target.HEAD, Stream.concat(targets(), nexmark.verdicts())),
            String.join("", notes))
        .filter(block -> !block.isEmpty())
        .collect(Collectors.joining("\n"));
  }

  private String figures() {
    return table(
        "| Part | Contender | Records | Seconds | Records a second | Spread | CPU, µs a record | Resident, MB | Live heap, MB |\n|---|---|--:|--:|--:|--:|--:|--:|--:|\n",
        Stream.of(Entry.values())
            .filter(entry -> of(entry).rounds() > 0)
            .map(
                entry ->
                    row(
                        entry.part.word(),
                        entry.title,
                        number("%,.0f", median(entry, Sample::records)),
                        number("%.2f", median(entry, Sample::seconds)),
                        compared(entry, "%,.0f", Sample::rate),
                        number("%.0f%%", of(entry).spread()),
                        compared(entry, "%.1f", Sample::cpuMicros),
                        compared(entry, "%,.0f", sample -> sample.resident() / MEGABYTE),
                        compared(entry, "%,.0f", sample -> sample.liveHeap() / MEGABYTE))));
  }

  private Stream<String> targets() {
    Series four = of(Entry.FOUR_PARTITIONS);
    ToDoubleFunction<Sample> cores = sample -> sample.cpuSeconds() / sample.seconds();
    return Stream.of(
        atMost("Stream with default settings, to Flink SQL: processor time", 0.8)
            .verdict(of(Entry.PROFILED), of(Entry.FLINK), Sample::cpuMicros),
        rate("Stream with default settings, to Flink SQL", Entry.PROFILED, Entry.FLINK, 1.6),
        rate(
            "Stream without profiling, to the pass-through",
            Entry.STREAM,
            Entry.PASS_THROUGH,
            0.85),
        rate("Stream without profiling, to Flink SQL", Entry.STREAM, Entry.FLINK, 1.5),
        rate("Stream without profiling, to the flow by hand", Entry.STREAM, Entry.JACKSON, 1.3),
        rate("With profiling, to without", Entry.PROFILED, Entry.STREAM, 0.6),
        rate("CSV, to DuckDB", Entry.CSV, Entry.CSV_DUCKDB, 1),
        rate("CSV, to Miller", Entry.CSV, Entry.CSV_MILLER, 3),
        rate("`profile`, to `SUMMARIZE`", Entry.PROFILE, Entry.SUMMARIZE, 0.6),
        rate("Protobuf, to Avro", Entry.PROTOBUF, Entry.AVRO, 1),
        rate("Ten times the records, to the base", Entry.MORE_RECORDS, BASE, 0.9),
        rate("Ten times the reference, to the base", Entry.LARGER_REFERENCE, BASE, 0.7),
        flatHeap(Entry.MORE_RECORDS),
        flatHeap(Entry.LARGER_REFERENCE),
        rate(
            "Costly steps on four partitions, to one",
            Entry.FOUR_PARTITIONS,
            Entry.ONE_PARTITION,
            1.5),
        atLeast("Costly steps on four partitions: cores used", 1.5)
            .verdict(four.median(cores), four.least(cores), four.most(cores)));
  }

  private String rate(String title, Entry ours, Entry theirs, double least) {
    return atLeast(title, least).verdict(of(ours), of(theirs), Sample::rate);
  }

  private String flatHeap(Entry entry) {
    return atMost(entry.title + ": live heap", FLAT).verdict(of(entry), of(BASE), Sample::liveHeap);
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
}
