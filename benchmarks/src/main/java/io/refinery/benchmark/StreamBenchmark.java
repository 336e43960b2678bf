package io.refinery.benchmark;

import io.refinery.testing.Cluster;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.utils.Utils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "benchmarks/run",
    description =
        "Times a cleaning flow beside a Kafka Streams application that copies bytes, and with profiling.",
    showDefaultValues = true)
public final class StreamBenchmark implements Callable<Integer> {
  private static final int FEWEST_ROUNDS = 3;
  private static final int FEWEST_ORDERS = 10_000;

  @Option(names = "--orders", description = "How many orders each round reads.")
  private long orders = 2_000_000;

  @Option(names = "--rounds", description = "Timed rounds, after one that warms up.")
  private int rounds = FEWEST_ROUNDS;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new StreamBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (rounds < FEWEST_ROUNDS || orders < FEWEST_ORDERS) {
      System.err.printf("give at least %d rounds and %d orders%n", FEWEST_ROUNDS, FEWEST_ORDERS);
      return 2;
    }
    Path folder = Path.of("benchmarks/target/run").toAbsolutePath();
    Utils.delete(folder.toFile());
    String launcher = Path.of("refinery").toAbsolutePath().toString();
    Installation refinery =
        Installation.onFreePorts(List.of(launcher), Files.createDirectories(folder));
    System.err.println("Building and starting Refinery…");
    try (Running up = refinery.upWithProfiles();
        Running copier = PassThrough.launch(refinery)) {
      compare(refinery, copier);
    }
    Utils.delete(folder.toFile());
    return 0;
  }

  private void compare(Installation refinery, Running copier) throws Exception {
    Cluster cluster = new Cluster(refinery.bootstrap());
    System.err.printf("Producing %,d orders…%n", orders);
    cluster.create(Workload.TOPIC, 1, Map.of());
    Workload workload = Workload.produce(cluster, Workload.TOPIC, orders);
    Files.writeString(
        refinery.folder().resolve("products.csv"),
        "product\n" + String.join("\n", Workload.PRODUCTS));
    refinery.ask("dataset", "load", "products", "products.csv");

    List<Double> copying = new ArrayList<>();
    List<Double> cleaning = new ArrayList<>();
    List<Double> profiling = new ArrayList<>();
    ProfiledFlow profiled = new ProfiledFlow(refinery, cluster, workload);
    try (Admin admin = cluster.admin()) {
      for (int round = 0; round <= rounds; round++) {
        copying.add(rate(new PassThrough(copier, admin, workload), "copied-" + round, cluster));
        cleaning.add(
            rate(
                new CleaningFlow(refinery, workload, Workload.TOPIC, null),
                "cleaned-" + round,
                cluster));
        profiling.add(rate(profiled.prepare("orders-" + round), "profiled-" + round, cluster));
        admin.deleteTopics(List.of("orders-" + round, "profiled-" + round)).all().get();
        print(
            round == 0 ? "warm-up" : "round " + round,
            copying.get(round),
            cleaning.get(round),
            profiling.get(round));
        System.out.printf(
            Locale.ROOT,
            "%10sboth profiles were whole %.1f s after the flow%n",
            "",
            profiled.behind().toMillis() / 1e3);
      }
    }
    print(
        "median",
        medianAfterWarmUp(copying),
        medianAfterWarmUp(cleaning),
        medianAfterWarmUp(profiling));
    List<Long> delays = profiled.delays();
    System.out.printf(
        "a new record shows in the output's profile after %d ms (median of %d), at most %d ms%n",
        delays.get(delays.size() / 2), delays.size(), delays.get(delays.size() - 1));
    System.out.printf(
        "%,d orders, every output checked; Java %s, %d cores%n",
        orders, Runtime.version(), Runtime.getRuntime().availableProcessors());
  }

  /** Source records a second, from the broker's first append to its last. */
  private double rate(Contender contender, String round, Cluster cluster) throws Exception {
    cluster.create(round, 1, Map.of("message.timestamp.type", "LogAppendTime"));
    contender.run(round);
    LongSummaryStatistics appends = new LongSummaryStatistics();
    AtomicReference<BigDecimal> amount = new AtomicReference<>(BigDecimal.ZERO);
    cluster.readCommitted(
        round,
        record -> {
          appends.accept(record.timestamp());
          amount.accumulateAndGet(contender.amountIn(record.value()), BigDecimal::add);
        });
    Contender.Tally found =
        new Contender.Tally(appends.getCount(), Objects.requireNonNull(amount.get()));
    if (!found.equals(contender.expected())) {
      throw new IllegalStateException(round + " holds " + found + ", not " + contender.expected());
    }
    return orders * 1000.0 / (appends.getMax() - appends.getMin());
  }

  private static double medianAfterWarmUp(List<Double> rates) {
    List<Double> sorted = rates.stream().skip(1).sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  private static void print(String label, double copying, double cleaning, double profiling) {
    System.out.printf(
        Locale.ROOT,
        "%-8s  pass-through %,9.0f/s  flow %,9.0f/s  ratio %.2f  profiled %,9.0f/s  kept %.2f%n",
        label,
        copying,
        cleaning,
        cleaning / copying,
        profiling,
        profiling / cleaning);
  }
}
