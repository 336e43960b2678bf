package io.refinery.benchmark;

import io.refinery.service.process.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "benchmarks/large-file",
    description = "Deduplicates and sorts a file of orders in a small heap, and a tenth of it.",
    showDefaultValues = true)
public final class LargeFileBenchmark implements Callable<Integer> {
  private static final int GROWTH = 10;
  private static final int MOST_SLOWDOWN = 15;
  private static final int FEWEST_ROWS = 1_000;
  private static final String FLOW =
      """
      name: large-file
      source: {file: orders.jsonl}
      steps:
        - {op: deduplicate, column: id}
        - {op: sort, by: [country, -session]}
      targets:
        - {file: sorted.jsonl}
      """;

  @Option(names = "--rows", description = "The rows of the larger file.")
  private int rows = 10_000_000;

  @Option(names = "--heap", description = "The most heap that Refinery may use.")
  private String heap = "512m";

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new LargeFileBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (rows < FEWEST_ROWS) {
      System.err.printf("give at least %d rows%n", FEWEST_ROWS);
      return 2;
    }
    Path folder = Files.createDirectories(Path.of("benchmarks/target/large-file").toAbsolutePath());
    try {
      // Any build that is due happens here, outside the timings.
      new Launcher(folder, heap, Map.of()).run("--version");
      Files.writeString(folder.resolve("flow.yaml"), FLOW);
      double small = seconds(folder, rows / GROWTH);
      double slowdown = seconds(folder, rows) / small;
      System.out.printf(
          Locale.ROOT,
          "%d times the rows took %.1f times as long (at most %d may); heap %s, Java %s, %d cores%n",
          GROWTH,
          slowdown,
          MOST_SLOWDOWN,
          heap,
          Runtime.version(),
          Runtime.getRuntime().availableProcessors());
      return slowdown <= MOST_SLOWDOWN ? 0 : 1;
    } finally {
      Folders.delete(folder);
    }
  }

  private double seconds(Path folder, int count) throws IOException, InterruptedException {
    System.err.printf("Writing %,d orders…%n", count);
    OrdersFile orders = OrdersFile.write(folder.resolve("orders.jsonl"), count);
    long start = System.nanoTime();
    new Launcher(folder, heap, Map.of()).run("run", "flow.yaml");
    double seconds = (System.nanoTime() - start) / 1e9;
    orders.checkSorted(folder.resolve("sorted.jsonl"));
    System.out.printf(
        Locale.ROOT, "%,11d rows in %6.1f s; order, count and content checked%n", count, seconds);
    return seconds;
  }
}
