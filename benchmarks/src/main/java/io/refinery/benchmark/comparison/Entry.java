package io.refinery.benchmark.comparison;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A line of the table: one contender at one kind of work. */
enum Entry {
  STREAM(Part.STREAM, "refinery", "Refinery"),
  PROFILED(Part.STREAM, "profiled", "Refinery with profiling"),
  PASS_THROUGH(Part.STREAM, "pass-through", "Pass-through"),
  JACKSON(Part.STREAM, "jackson", "By hand with Jackson"),
  FLINK(Part.STREAM, "flink", "Flink SQL"),
  ONE_PARTITION(Part.CORES, "one-partition", "Costly steps, one partition"),
  FOUR_PARTITIONS(Part.CORES, "four-partitions", "Costly steps, four partitions"),
  NO_TRICKS(Part.CLIENTS, "plain", "Kafka's own clients"),
  CONSUMER(Part.CLIENTS, "consumer", "With backpressure and the cursors"),
  INPUT_BATCHES(Part.CLIENTS, "input-batches", "And input in batches"),
  PRODUCER_THREAD(Part.CLIENTS, "producer-thread", "And a thread that packs"),
  OUTPUT_BATCHES(Part.CLIENTS, "output-batches", "And output in batches"),
  CSV(Part.CSV, "refinery", "Refinery"),
  CSV_DUCKDB(Part.CSV, "duckdb", "DuckDB"),
  CSV_MILLER(Part.CSV, "miller", "Miller"),
  PROFILE(Part.PROFILE, "refinery", "Refinery"),
  SUMMARIZE(Part.PROFILE, "duckdb", "DuckDB"),
  AVRO(Part.SHAPES, "avro", "Avro"),
  PROTOBUF(Part.SHAPES, "protobuf", "Protobuf"),
  WIDE(Part.SHAPES, "wide", "200 fields"),
  WINDOWED(Part.SHAPES, "windowed", "Windowed"),
  BASE(Part.SCALE, "base", "Base"),
  MORE_RECORDS(Part.SCALE, "records", "Ten times the records"),
  LARGER_REFERENCE(Part.SCALE, "reference", "Ten times the reference");

  enum Part {
    STREAM,
    LATENCY,
    SHAPES,
    SCALE,
    CORES,
    CLIENTS,
    NEXMARK,
    CSV,
    PROFILE;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  final Part part;
  final String word;
  final String title;

  Entry(Part part, String word, String title) {
    this.part = part;
    this.word = word;
    this.title = title;
  }

  /** The entry that this one's ratios are to, if its part has a single kind of work. */
  Optional<Entry> baseline() {
    return Stream.of(values())
        .filter(entry -> entry.part == part && part != Part.SHAPES)
        .findFirst();
  }
}
