package io.refinery.system.load;

import static io.refinery.system.harness.Servers.report;
import static io.refinery.system.load.OrdinaryFlows.CONVERT;
import static io.refinery.system.load.OrdinaryFlows.PARTITIONS;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Deployment;
import io.refinery.system.harness.Server;
import io.refinery.system.harness.Servers;
import io.refinery.system.harness.Up;
import io.refinery.testing.Running;
import java.nio.file.Path;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class ManyFlowsIT {
  /** How long processor use is measured, after as long again for the compilers to finish. */
  private static final Duration IDLE = Duration.ofSeconds(Long.getLong("idle", 60));

  private static final Pattern STREAM_THREAD = Pattern.compile("(?m)^\"(\\S+)-StreamThread-\\d+\"");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void thirtyIdleFlowsTakeAFifthOfACoreAtMost() throws Exception {
    int flows = Integer.getInteger("flows", 30);
    try (Up up = new Up(Built.in(folder), "up")) {
      new OrdinaryFlows(up, flows, /* profiled= */ true).round();
      Map<String, ProcessHandle> servers = new LinkedHashMap<>();
      servers.put("up", up.processes().get(0));
      for (String name : List.of("broker", "registry", "service", "profiler")) {
        servers.put(name, up.child(name));
      }
      assertThat(servers.values()).containsExactlyInAnyOrderElementsOf(up.processes());

      assertThat(idleCores(flows, servers)).isLessThanOrEqualTo(0.2);
    }
  }

  @Test
  void twoHundredFlowsRunOnThreeInstancesWithAGigabyteEach() throws Exception {
    int count = Integer.getInteger("flows", 200);
    List<String> options = List.of("-Xmx" + System.getProperty("heap", "1g"));
    try (Deployment deployment = new Deployment(folder, 1, 3, Duration.ofSeconds(60), options)) {
      deployment.start();
      deployment.awaitInstances();
      long began = System.nanoTime();
      OrdinaryFlows flows = new OrdinaryFlows(deployment, count, /* profiled= */ false);
      flows.round();
      report(
          "%d flows run after %d s".formatted(count, (System.nanoTime() - began) / 1_000_000_000));
      report("a batch goes through all of them in %.1f s".formatted(flows.round()));
      Map<String, ProcessHandle> servers = new LinkedHashMap<>();
      for (List<Server> kind : List.of(deployment.brokers, deployment.instances)) {
        kind.forEach(each -> servers.put(each.name, ProcessHandle.of(each.pid()).orElseThrow()));
      }
      idleCores(count, servers);
      long placed = 0;
      for (Server instance : deployment.instances) {
        placed += describe(deployment, instance.name, instance.pid());
      }
      flows.round();

      assertThat(placed)
          .as("no flow runs on more instances than it has partitions")
          .isBetween((long) count, (long) count * PARTITIONS);
    }
  }

  @Test
  void aFailingARejectingAndAFloodedFlowLeaveTheOthersRunning() throws Exception {
    int flooded = Integer.getInteger("records", 2_000_000);
    String heap = "REFINERY_SERVICE_JAVA_OPTS=-Xmx2g -XX:+ExitOnOutOfMemoryError";
    try (Up up = new Up(Built.in(folder).with(heap), "up", "--no-profiles")) {
      ProcessHandle service = up.child("service");
      int count = Integer.getInteger("flows", 50) - 3;
      OrdinaryFlows flows = new OrdinaryFlows(up, count, /* profiled= */ false);
      flows.addOther("failing", "{op: convert, column: n, to: integer, on_error: fail}");
      flows.addOther("rejecting", CONVERT);
      flows.addOther("flooded", CONVERT + ", {op: deduplicate, columns: [n], within: 1h}");
      flows.round();
      double calm = Math.max(flows.round(), flows.round());

      flood(up, "failing", 3, n -> n == 1 ? "two" : n);
      flood(up, "rejecting", flooded / 10, n -> "no. " + n);
      flood(up, "flooded", flooded, n -> n);
      up.awaitStatus("flooded", "to begin", status -> Counts.of(status).in() > 0);
      DoubleSummaryStatistics times = new DoubleSummaryStatistics();
      do {
        times.accept(flows.round());
      } while (up.counts("flooded").out() < flooded && times.getSum() < 1_800);
      report(
          "a batch through all ordinary flows: %.1f s before the flood, %.1f s at most in %d rounds during it"
              .formatted(calm, times.getMax(), times.getCount()));

      assertThat(up.awaitSettled("flooded", flooded)).isEqualTo(Counts.settled(flooded, 0, 0));
      assertThat(up.awaitSettled("rejecting", flooded / 10))
          .isEqualTo(Counts.settled(0, 0, flooded / 10));
      assertThat(up.get("flows"))
          .filteredOn(flow -> !flow.path("state").asText().equals("running"))
          .map(flow -> flow.path("name").asText() + " " + flow.path("state").asText())
          .containsExactly("failing failed");
      describe(up, "the first service", service.pid());
      assertThat(times.getMax()).isLessThanOrEqualTo(Integer.getInteger("seconds", 15));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Its failure ends the next wait.
  private static void flood(Up up, String topic, int records, IntFunction<Object> value) {
    var values = IntStream.range(0, records).mapToObj(n -> OrdinaryFlows.record(n, value.apply(n)));
    up.inBackground(topic, () -> up.kafka().send(topic, PARTITIONS, values));
  }

  /** Prints the cores that each server uses while nothing happens, and gives their sum. */
  private static double idleCores(int flows, Map<String, ProcessHandle> servers)
      throws InterruptedException {
    Thread.sleep(IDLE.toMillis());
    Map<String, Double> cores = new LinkedHashMap<>();
    servers.forEach((name, process) -> cores.put(name, cpuSeconds(process)));
    Thread.sleep(IDLE.toMillis());
    cores.replaceAll((name, before) -> (cpuSeconds(servers.get(name)) - before) / IDLE.toSeconds());
    cores.forEach((name, used) -> report("%-12s %.3f cores".formatted(name, used)));
    double all = cores.values().stream().mapToDouble(Double::doubleValue).sum();
    report("%d idle flows take %.3f cores in all".formatted(flows, all));
    return all;
  }

  private static double cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  /** Prints what an instance holds, and gives the number of flows that it runs. */
  private static long describe(Servers servers, String name, long pid) {
    String threads = servers.jcmd(pid, "Thread.print");
    long flows =
        STREAM_THREAD.matcher(threads).results().map(found -> found.group(1)).distinct().count();
    String live = servers.jcmd(pid, "GC.class_histogram").strip().replaceFirst("(?s).*\\s", "");
    List<String> ps = List.of("ps", "-o", "rss=", "-p", String.valueOf(pid));
    report(
        "%s: %d flows, %d threads, %d MiB of live heap, %d MiB resident"
            .formatted(
                name,
                flows,
                threads.lines().filter(line -> line.startsWith("\"")).count(),
                Long.parseLong(live) >> 20,
                Long.parseLong(Running.start(servers.folder(), ps).result().strip()) >> 10));
    return flows;
  }
}
