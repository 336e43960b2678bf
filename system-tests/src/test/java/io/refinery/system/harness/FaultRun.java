package io.refinery.system.harness;

import static io.refinery.system.harness.Servers.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.assertj.core.api.SoftAssertions;

/** Breaks one thing after another under some workloads, and then checks their output. */
public final class FaultRun {
  /** Fixes the order of the faults and their victims, but not their timing. */
  public static final long SEED = Long.getLong("seed", 1);

  /** A change that is made through one of the instances with these URLs. */
  public interface Change {
    void make(List<String> through) throws Exception;
  }

  public final Deployment deployment;
  public final Random random = new Random(SEED);
  private final List<Workload> workloads;
  private final Map<String, Action> faults = new LinkedHashMap<>();
  private final Map<String, Integer> mostTimes = new TreeMap<>();
  private final Map<String, List<Double>> recoveries = new TreeMap<>();
  private long since;
  private double recovery;

  /** It knows the faults of instances and brokers. A test adds those of its own workloads. */
  public FaultRun(Deployment deployment, Workload... workloads) {
    this.deployment = deployment;
    this.workloads = List.of(workloads);
    add("kill", () -> restart(instances().get(0), "KILL", () -> {}));
    add("restart", () -> restart(instances().get(0), "TERM", () -> {}));
    add("lost-state", this::loseState);
    add("pause", this::pause);
    add("broker", this::killBroker);
  }

  /** A fault returns once records flow again. */
  public void add(String kind, Action fault) {
    faults.put(kind, fault);
  }

  public void add(String kind, int atMost, Action fault) {
    add(kind, fault);
    mostTimes.put(kind, atMost);
  }

  public List<String> kinds() {
    return List.copyOf(faults.keySet());
  }

  /** Takes a deployment that has started. Each kind comes once in a round, in any order. */
  public void run(int count, List<String> kinds) throws Exception {
    List<String> plan = plan(count, kinds);
    long began = System.nanoTime();
    try {
      for (Workload workload : workloads) {
        workload.start();
      }
      awaitNews();
      if (count >= 20) {
        deployment.shareClasses();
      }
      report("running after %.0f s, with seed %d".formatted(secondsSince(began), SEED));
      for (int number = 1; number <= count; number++) {
        strike(number, plan.get(number - 1), number / (count + 1.0));
      }
      workloads.forEach(workload -> workload.sendUpTo(1));
      reportRecoveries();
      check();
    } catch (Exception | AssertionError failure) {
      report("failed: " + failure);
      deployment.describe();
      throw failure;
    }
    report("%d faults passed in %.0f s".formatted(count, secondsSince(began)));
  }

  /** A victim and a survivor. Both answer, though one may still be restoring its state. */
  public List<Server> instances() {
    deployment.awaitInstances();
    List<Server> shuffled = new ArrayList<>(deployment.instances);
    Collections.shuffle(shuffled, random);
    timeFromNow();
    return shuffled;
  }

  /** Kills an instance, and makes a change through the other while its work moves. */
  public void duringRebalance(Change change) throws Exception {
    List<Server> both = instances();
    both.get(0).kill();
    both.get(0).start();
    change.make(List.of(both.get(1).url));
    awaitNews();
  }

  /** Recovery is timed from a fault's beginning, or from the last call of this. */
  public void timeFromNow() {
    since = System.nanoTime();
  }

  /** Waits until every workload has gone on after now. */
  public void awaitNews() {
    await(workloads.stream().map(Workload::news).toList());
  }

  /** Waits for the conditions that end a recovery. */
  public void await(List<Callable<Boolean>> news) {
    for (int i = 0; i < news.size(); i++) {
      deployment.await("news, " + (i + 1) + " of " + news.size(), news.get(i));
    }
    recovery = secondsSince(since);
  }

  /** Stops a server until the timeouts have passed and something else is done. */
  public static void freeze(Server server, Action meanwhile) throws Exception {
    long until = System.nanoTime() + Deployment.TIMEOUT.plusSeconds(1).toNanos();
    server.signal("STOP");
    meanwhile.run();
    Thread.sleep(Math.max(0, Duration.ofNanos(until - System.nanoTime()).toMillis()));
    server.signal("CONT");
  }

  private void restart(Server victim, String signal, Action meanwhile) throws Exception {
    victim.end(signal);
    meanwhile.run();
    victim.start();
    awaitNews();
  }

  private void loseState() throws Exception {
    Server victim = instances().get(0);
    restart(victim, "KILL", victim::deleteData);
  }

  /** It wakes only once the other has taken over, and must then be fenced. */
  private void pause() throws Exception {
    freeze(instances().get(0), this::awaitNews);
  }

  /** It stays away until records flow, and both instances answer, without it. */
  private void killBroker() throws Exception {
    try (Admin admin = deployment.kafka().admin()) {
      deployment.await(
          "all replicas to be in sync",
          () ->
              Deployment.topics(admin).stream()
                  .flatMap(topic -> topic.partitions().stream())
                  .allMatch(partition -> partition.isr().size() == partition.replicas().size()));
    }
    Server victim = deployment.brokers.get(random.nextInt(deployment.brokers.size()));
    timeFromNow();
    victim.kill();
    awaitNews();
    for (String instance : deployment.instanceUrls()) {
      deployment.ask(List.of(instance), "GET", "flows", "");
    }
    victim.start();
  }

  private List<String> plan(int count, List<String> kinds) {
    if (!faults.keySet().containsAll(kinds)) {
      throw new IllegalArgumentException("the kinds of fault are " + faults.keySet());
    }
    List<String> plan = new ArrayList<>();
    while (plan.size() < count) {
      List<String> round = new ArrayList<>(kinds);
      round.removeIf(
          kind -> Collections.frequency(plan, kind) >= mostTimes.getOrDefault(kind, count));
      Collections.shuffle(round, random);
      plan.addAll(round.isEmpty() ? List.of("kill") : round);
    }
    return plan;
  }

  private void strike(int number, String kind, double share) throws Exception {
    workloads.forEach(workload -> workload.sendUpTo(share));
    report("%3d %-15s at %s".formatted(number, kind, workloads));
    timeFromNow();
    faults.get(kind).run();
    recoveries.computeIfAbsent(kind, none -> new ArrayList<>()).add(recovery);
  }

  private void reportRecoveries() {
    System.out.printf("%n| Fault | Times | Median recovery | Longest |%n|---|---|---|---|%n");
    recoveries.forEach(
        (kind, all) -> {
          Collections.sort(all);
          int times = all.size();
          double median = (all.get((times - 1) / 2) + all.get(times / 2)) / 2;
          System.out.printf(
              "| `%s` | %d | %.1f s | %.1f s |%n", kind, times, median, all.get(times - 1));
        });
    System.out.println();
  }

  private void check() throws Exception {
    SoftAssertions softly = new SoftAssertions();
    try (Admin admin = deployment.kafka().admin()) {
      for (TopicDescription topic : Deployment.topics(admin)) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
        var settings = admin.describeConfigs(List.of(resource)).all().get().get(resource);
        int needed = Integer.parseInt(settings.get("min.insync.replicas").value());
        if (!topic.isInternal()) {
          softly
              .assertThat(List.of(topic.partitions().get(0).replicas().size(), needed))
              .as("the replicas of %s, and how many it needs", topic.name())
              .containsExactly(3, 2);
        }
      }
    }
    try {
      for (Workload workload : workloads) {
        workload.check(softly);
      }
    } finally {
      softly.errorsCollected().forEach(error -> report(error.getMessage()));
    }
    softly.assertAll();
  }

  private static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }
}
