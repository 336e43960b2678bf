package io.refinery.benchmark.comparison;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.testing.Running;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The parts that read a CSV file, each round in a process of its own. */
record FileParts(Path folder) {
  private static final String REFINERY = Path.of("refinery").toAbsolutePath().toString();
  private static final Path PEERS = Path.of("benchmarks/peers").toAbsolutePath();

  /** The first line that a peer's program says of its version. */
  String version(String program) {
    try {
      return Running.start(folder, List.of(program, "--version"))
          .result()
          .lines()
          .findFirst()
          .orElseThrow();
    } catch (UncheckedIOException e) {
      throw new IllegalStateException(
          program + " is not on the PATH; install it, or choose contenders with --only", e);
    }
  }

  Sample time(Entry entry, Workload workload) throws IOException {
    for (String old : List.of("cleaned.csv", "rejects.jsonl", "orders.csv", "products.csv")) {
      Files.deleteIfExists(folder.resolve(old));
    }
    Files.createLink(folder.resolve("orders.csv"), workload.csv());
    Files.createLink(folder.resolve("products.csv"), workload.productsFile());
    Files.writeString(
        folder.resolve("file.yaml"),
        "name: file\nsource: {file: orders.csv}\ntargets: [{file: cleaned.csv}]\n"
            + Files.readString(Workload.FLOW));
    List<String> command =
        new ArrayList<>(List.of("time", "--format=%e %U %S %M", "--output=cost"));
    command.addAll(command(entry));
    String printed = Running.start(folder, command).result();
    if (entry.part == Entry.Part.CSV) {
      checkCleaned(entry, workload.expected());
    } else {
      checkProfile(entry, workload.orders(), new ObjectMapper().readTree(printed));
    }
    double[] cost =
        Stream.of(Files.readString(folder.resolve("cost")).strip().split(" "))
            .mapToDouble(Double::parseDouble)
            .toArray();
    if (entry == Entry.CSV_DUCKDB || entry == Entry.SUMMARIZE) {
      JsonNode own = new ObjectMapper().readTree(printed);
      return new Sample(
          workload.orders(),
          own.path("seconds").asDouble(),
          own.path("cpu").asDouble(),
          cost[3] * 1024,
          Double.NaN);
    }
    return new Sample(workload.orders(), cost[0], cost[1] + cost[2], cost[3] * 1024, Double.NaN);
  }

  private static List<String> command(Entry entry) throws IOException {
    String options =
        "REFINERY_JAVA_OPTS=-Xmx256m " + System.getenv().getOrDefault("REFINERY_JAVA_OPTS", "");
    return switch (entry) {
      case CSV ->
          List.of(
              "env",
              options,
              REFINERY,
              "run",
              "file.yaml",
              "--rejects=rejects.jsonl",
              "--dataset=products=products.csv");
      case CSV_DUCKDB -> duckDb(Files.readString(PEERS.resolve("duckdb.sql")));
      case CSV_MILLER ->
          List.of(
              "sh",
              "-c",
              "exec mlr --csv put --ojsonl -f \"$0\" products.csv orders.csv >cleaned.csv",
              PEERS.resolve("miller.mlr").toString());
      case PROFILE -> List.of(REFINERY, "profile", "orders.csv", "--json");
      case SUMMARIZE -> duckDb("SUMMARIZE FROM read_csv('orders.csv')");
      default -> throw new IllegalArgumentException(entry + " reads no file");
    };
  }

  private static List<String> duckDb(String sql) throws IOException {
    return List.of(
        Running.java(),
        "-XX:+UseSerialGC",
        "-cp",
        Peer.classpath(),
        "io.refinery.peer.DuckDb",
        sql);
  }

  private void checkCleaned(Entry entry, Workload.Expected expected) throws IOException {
    try (Stream<String> rows = Files.lines(folder.resolve("cleaned.csv"));
        Stream<String> rejects = Files.lines(folder.resolve("rejects.jsonl"))) {
      // The total is the last column.
      rows.skip(1)
          .map(row -> new Tally(1, new BigDecimal(row.substring(row.lastIndexOf(',') + 1))))
          .reduce(Tally.NONE, Tally::plus)
          .require(expected.out(), entry.title + "'s output");
      long rejected = rejects.count();
      if (rejected != expected.rejected()) {
        throw new IllegalStateException(
            entry.title + " rejected " + rejected + " rows, not " + expected.rejected());
      }
    }
  }

  /** The ids run from 1, so the first column's count and maximum are known. */
  private static void checkProfile(Entry entry, long orders, JsonNode report) {
    boolean ours = entry == Entry.PROFILE;
    JsonNode id = ours ? report.at("/columns/0") : report;
    if (id.path(ours ? "values" : "count").asLong() != orders
        || id.path("max").asLong() != orders) {
      throw new IllegalStateException(entry.title + " did not profile " + orders + " ids: " + id);
    }
  }
}
