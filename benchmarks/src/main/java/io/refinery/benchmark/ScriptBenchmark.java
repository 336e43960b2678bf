package io.refinery.benchmark;

import io.refinery.service.process.Folders;
import java.io.BufferedWriter;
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
    name = "benchmarks/script",
    description = "Multiplies two columns of a file with a formula, and with a script.",
    showDefaultValues = true)
public final class ScriptBenchmark implements Callable<Integer> {
  private static final String FORMULA = "{op: formula, column: total, expression: qty * cents}";
  private static final String SCRIPT =
      "{op: script, outputs: {total: integer}, code: 'function transform(row) { row.total = row.qty * row.cents; return row; }'}";

  @Option(names = "--rows", description = "The rows of the file.")
  private int rows = 1_000_000;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new ScriptBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path folder = Files.createDirectories(Path.of("benchmarks/target/script").toAbsolutePath());
    try {
      Launcher refinery = new Launcher(folder, "512m", Map.of());
      // Any build that is due happens here, outside the timings.
      refinery.run("--version");
      write(folder.resolve("one.jsonl"), 1);
      write(folder.resolve("all.jsonl"), rows);
      measure(refinery, folder, "formula", FORMULA);
      measure(refinery, folder, "script", SCRIPT);
      boolean same =
          Files.mismatch(folder.resolve("formula.jsonl"), folder.resolve("script.jsonl")) < 0;
      System.out.printf(
          Locale.ROOT,
          "%,d rows; the outputs %s; Java %s, %d cores%n",
          rows,
          same ? "are the same" : "DIFFER",
          Runtime.version(),
          Runtime.getRuntime().availableProcessors());
      return same ? 0 : 1;
    } finally {
      Folders.delete(folder);
    }
  }

  private void measure(Launcher refinery, Path folder, String name, String step)
      throws IOException, InterruptedException {
    Files.writeString(
        folder.resolve("flow.yaml"),
        "name: cost\nsource: {file: all.jsonl}\nsteps: [" + step + "]");
    double start = seconds(refinery, "one.jsonl", name);
    double rest = seconds(refinery, "all.jsonl", name) - start;
    System.out.printf(
        Locale.ROOT,
        "%-8s %5.2f s to start, then %6.1f microseconds a row%n",
        name,
        start,
        rest * 1e6 / rows);
  }

  private static double seconds(Launcher refinery, String input, String name)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    refinery.run("run", "flow.yaml", "--input=" + input, "--output=" + name + ".jsonl");
    return (System.nanoTime() - start) / 1e9;
  }

  private static void write(Path file, int count) throws IOException {
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      for (int id = 0; id < count; id++) {
        out.write(
            "{\"id\":%d,\"customer\":\"Customer %d\",\"status\":\"PAID\",\"qty\":%d,\"cents\":%d}\n"
                .formatted(id, id % 5_000, 1 + id % 9, 99 + id % 9_973));
      }
    }
  }
}
