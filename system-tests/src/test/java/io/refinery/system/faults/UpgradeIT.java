package io.refinery.system.faults;

import static io.refinery.system.harness.Servers.report;

import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Deployment;
import io.refinery.system.harness.Up;
import io.refinery.system.harness.Workload;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import io.refinery.testing.TestDatabase;
import io.refinery.testing.TestTopics;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Release 0.1 leaves three flows in mid-stream, and this build goes on from its data folder. The
 * producers never pause. One flow has no state, one has open windows and late rows, and one has
 * running totals, rows on their way to them, open rejects and a sink with a backlog.
 */
@Tag("long")
class UpgradeIT {
  private static final long RECORDS = Long.getLong("records", 600_000);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private Up up;
  private Payments payments;
  private Sales sales;
  private List<Workload> workloads;

  @Test
  void flowsGoOnFromAReleaseThatWasStopped() throws Exception {
    upgrade(/* gently= */ true);
  }

  @Test
  void flowsGoOnFromAReleaseThatWasKilled() throws Exception {
    upgrade(/* gently= */ false);
  }

  private void upgrade(boolean gently) throws Exception {
    TestDatabase database = TestDatabase.postgreSql();
    Installation place = Built.in(folder);
    Installation released = place.runBy(Built.command(ReleasedBuild.checkout()));
    report("the logs are under " + folder + ", and stay there if the test fails");
    try (Up servers = new Up(released.with(Payments.connection(database)), "up")) {
      up = servers;
      payments = new Payments(up, database, RECORDS / 3);
      sales = new Sales(up, RECORDS / 3);
      workloads = List.of(new Clicks(up, RECORDS / 3), sales, payments);
      runForAWhile();
      database.server().stop();
      try {
        leaveInMidStream(gently);
        takeOver(place.with(Payments.connection(database)));
      } finally {
        database.server().start();
      }
      payments.edit(up.instanceUrls());
      sales.edit(up.instanceUrls());
      sendUpTo(1);
      SoftAssertions softly = new SoftAssertions();
      for (Workload workload : workloads) {
        workload.check(softly);
      }
      softly.assertAll();
    }
  }

  /** The flows get a past: a second version, settled rejects, and rows in the table. */
  private void runForAWhile() throws Exception {
    for (Workload workload : workloads) {
      workload.start();
    }
    sendUpTo(0.2);
    // In release 0.1, publishing returns before the version has taken over.
    payments.publish(up.instanceUrls());
    payments.allowCodes();
    up.post(payments.rejects() + "/replay");
    up.await("rows in the table", payments.newsInTable());
  }

  private void leaveInMidStream(boolean gently) throws Exception {
    sales.awaitLateSale();
    payments.awaitUnknownCode();
    up.awaitStatus(
        payments.name(), "to have a backlog", status -> status.at("/sinks/0/lag").asLong() > 0);
    sendUpTo(0.7);
    up.get("flows").forEach(flow -> report("before: " + flow.path("name") + " " + Counts.of(flow)));
    long service = up.child("service").pid();
    try (TestTopics topics = new TestTopics(up.bootstrap())) {
      long waiting =
          up.await("rows on their way", () -> freezeIfShuffling(service, topics), n -> n > 0);
      report("release 0.1 ends with " + waiting + " unread records in the shuffle");
    }
    if (gently) {
      Running.signal(service, "CONT");
      up.stop();
    } else {
      up.killAll();
    }
  }

  /** Gives the committed records of the shuffle that no task has taken, which a freeze keeps so. */
  private static long freezeIfShuffling(long service, TestTopics topics) throws Exception {
    String shuffle =
        topics.admin.listTopics().names().get().stream()
            .filter(name -> name.matches("refinery\\.stream\\.payments\\..*-shuffle"))
            .findAny()
            .orElseThrow();
    Running.signal(service, "STOP");
    String group = shuffle.replace("-shuffle", "");
    var taken = topics.admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get();
    long waiting =
        topics.read(shuffle).stream()
            .filter(
                record -> {
                  var next = taken.get(new TopicPartition(shuffle, record.partition()));
                  return next != null && record.offset() >= next.offset();
                })
            .count();
    if (waiting == 0) {
      Running.signal(service, "CONT");
    }
    return waiting;
  }

  /**
   * The new service is killed as it first writes a flow's state, and {@code up} starts it again.
   */
  private void takeOver(Installation built) throws Exception {
    sales.upgradedAt(System.currentTimeMillis());
    up.start(built);
    try (Admin admin = up.kafka().admin()) {
      Map<TopicPartition, Long> before = stateEnds(admin);
      // A partition may first get the marker of a transaction that was left open.
      up.await(
          "the new service to write state",
          () -> stateEnds(admin),
          ends -> before.keySet().stream().anyMatch(each -> ends.get(each) > before.get(each) + 1));
    }
    up.kill("service");
    report("the new service was killed");
    workloads.stream().map(Workload::news).toList().forEach(news -> up.await("news", news));
    up.get("flows").forEach(flow -> report("after: " + flow.path("name") + " " + Counts.of(flow)));
  }

  /** Where each partition of the flows' state ends, with what is not yet committed. */
  private static Map<TopicPartition, Long> stateEnds(Admin admin) throws Exception {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    for (TopicDescription topic : Deployment.topics(admin)) {
      if (topic.name().matches("refinery\\.stream\\..*-state-changelog")) {
        topic
            .partitions()
            .forEach(
                each ->
                    latest.put(
                        new TopicPartition(topic.name(), each.partition()), OffsetSpec.latest()));
      }
    }
    Map<TopicPartition, Long> ends = new HashMap<>();
    admin
        .listOffsets(latest)
        .all()
        .get()
        .forEach((partition, end) -> ends.put(partition, end.offset()));
    return ends;
  }

  private void sendUpTo(double share) {
    workloads.forEach(workload -> workload.sendUpTo(share));
  }
}
