package io.refinery.system.faults;

import io.refinery.system.harness.Action;
import io.refinery.system.harness.Deployment;
import io.refinery.system.harness.FaultRun;
import io.refinery.system.harness.Feed;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.Server;
import io.refinery.system.harness.Servers;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** The faults that concern the flow of {@link Payments}, its topics and the servers beside it. */
final class PaymentFaults {
  private final FaultRun run;
  private final Deployment deployment;
  private final Payments payments;
  private final Feed feed;
  private final Admin admin;

  private PaymentFaults(FaultRun run, Payments payments, Admin admin) {
    this.run = run;
    this.payments = payments;
    this.admin = admin;
    deployment = run.deployment;
    feed = payments.feed;
  }

  static void addTo(FaultRun run, Payments payments, Admin admin) {
    PaymentFaults faults = new PaymentFaults(run, payments, admin);
    run.add("edit", () -> run.duringRebalance(payments::edit));
    run.add("dataset-swap", () -> run.duringRebalance(payments::loadDataset));
    run.add("registry", faults::stopRegistry);
    run.add("database", faults::crashDatabase);
    run.add("worker", faults::killWorker);
    run.add("profiles-kill", faults::killProfiles);
    run.add("profiles-pause", faults::pauseProfiles);
    run.add("partition", 2, faults::addPartition);
    run.add("recreate-source", () -> faults.replaceSource(() -> {}));
    run.add("delete-source", faults::deleteSource);
    run.add("delete-target", faults::deleteTarget);
    run.add("expire", faults::expire);
    run.add("rollback", faults::rollBack);
    run.add("rename", faults::rename);
  }

  /** Records come with a schema that no one has fetched yet. */
  private void stopRegistry() throws Exception {
    int schema = payments.registerSchema();
    deployment.stopRegistry();
    payments.useSchema(schema);
    awaitError("schema registry");
    deployment.startRegistry();
    run.timeFromNow();
    run.awaitNews();
  }

  private void crashDatabase() {
    deployment.await("rows in the table", payments.newsInTable());
    payments.database.server().crash();
    payments.database.server().start();
    run.timeFromNow();
    run.await(List.of(payments.newsInTable()));
  }

  private void killWorker() {
    deployment.await("rows in the table", payments.newsInTable());
    run.timeFromNow();
    deployment.worker.kill();
    deployment.worker.start();
    run.await(List.of(payments.newsInTable()));
  }

  private void killProfiles() throws Exception {
    deployment.await("rows in the profile", payments.newsInProfile());
    run.timeFromNow();
    deployment.profiles.kill();
    if (run.random.nextBoolean()) {
      deployment.profiles.deleteData();
    }
    deployment.profiles.start();
    run.await(List.of(payments.newsInProfile()));
  }

  private void pauseProfiles() throws Exception {
    deployment.await("rows in the profile", payments.newsInProfile());
    FaultRun.freeze(deployment.profiles, () -> {});
    run.timeFromNow();
    run.await(List.of(payments.newsInProfile()));
  }

  private void addPartition() throws Exception {
    feed.addPartition();
    run.awaitNews();
  }

  /** A backlog is counted as an instance last saw it, so nothing is sent after that look. */
  private void replaceSource(Action meanwhile) throws Exception {
    deployment.awaitInstances();
    feed.whileHeld(
        () -> {
          payments.cuts.add(feed.committed(), settledEnds(), true);
          for (String instance : deployment.instanceUrls()) {
            deployment.ask(List.of(instance), "GET", "flows/" + payments.name() + "/status", "");
          }
          admin.deleteTopics(List.of(Payments.SOURCE)).all().get();
          meanwhile.run();
          feed.create();
        });
    run.timeFromNow();
    run.awaitNews();
  }

  /** The flow has a backlog, and must say what it waits for. */
  private void deleteSource() throws Exception {
    deployment.post("flows/" + payments.name() + "/pause");
    deployment.awaitStatus(payments.name(), "to lag", status -> status.path("lag").asLong() > 200);
    replaceSource(
        () -> {
          deployment.post("flows/" + payments.name() + "/resume");
          awaitError("does not exist");
        });
  }

  private void deleteTarget() throws Exception {
    payments.whileTargetIsReplaced(
        () -> {
          Uuid old = targetId();
          admin.deleteTopics(List.of(Payments.TARGET)).all().get();
          deployment.await(
              "a new target", this::targetId, id -> !id.equals(old) && !id.equals(Uuid.ZERO_UUID));
        });
    run.awaitNews();
  }

  /** Both instances are frozen for longer than the source keeps its records. */
  private void expire() throws Exception {
    List<Server> both = run.instances();
    both.forEach(instance -> instance.signal("STOP"));
    long before = feed.total();
    deployment.await("a backlog", () -> feed.total() > before + 200);
    feed.whileHeld(
        () -> {
          long[] ends = settledEnds();
          // The profile service reads on, so that its figures stay exact.
          String hours = deployment.profiles.url + "/api/profiles/payments/hours";
          deployment.await(
              "the profile",
              () -> Servers.sumOfRows(Http.get(hours).body()),
              payments.inSource().get(0)::equals);
          Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
          for (int part = 0; part < ends.length; part++) {
            all.put(
                new TopicPartition(Payments.SOURCE, part),
                RecordsToDelete.beforeOffset(ends[part]));
          }
          admin.deleteRecords(all).all().get();
          payments.cuts.add(feed.committed(), ends, false);
        });
    both.forEach(instance -> instance.signal("CONT"));
    run.timeFromNow();
    run.awaitNews();
  }

  /** Half the time, an instance has just died. */
  private void rollBack() throws Exception {
    if (payments.version() == 1) {
      payments.edit(deployment.instanceUrls());
    }
    int to = run.random.nextInt(1, payments.version());
    if (run.random.nextBoolean()) {
      run.duringRebalance(through -> payments.rollBack(through, to));
    } else {
      payments.rollBack(List.of(run.instances().get(0).url), to);
      run.awaitNews();
    }
  }

  private void rename() {
    payments.rename(List.of(run.instances().get(0).url));
    run.awaitNews();
  }

  private void awaitError(String words) {
    deployment.awaitStatus(
        payments.name(),
        "to say: " + words,
        status -> status.path("error").asText().contains(words));
  }

  /** The source's ends, once the markers of the feed's last transaction are written. */
  private long[] settledEnds() {
    return deployment
        .await(
            "the source's last markers",
            () ->
                List.of(ends(IsolationLevel.READ_COMMITTED), ends(IsolationLevel.READ_UNCOMMITTED)),
            both -> Arrays.equals(both.get(0), both.get(1)))
        .get(0);
  }

  private long[] ends(IsolationLevel level) throws Exception {
    long[] ends = new long[feed.committed().length];
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    for (int part = 0; part < ends.length; part++) {
      latest.put(new TopicPartition(Payments.SOURCE, part), OffsetSpec.latest());
    }
    admin
        .listOffsets(latest, new ListOffsetsOptions(level))
        .all()
        .get()
        .forEach((partition, end) -> ends[partition.partition()] = end.offset());
    return ends;
  }

  private Uuid targetId() throws InterruptedException {
    try {
      var described = admin.describeTopics(List.of(Payments.TARGET)).allTopicNames().get();
      return described.get(Payments.TARGET).topicId();
    } catch (ExecutionException missing) {
      return Uuid.ZERO_UUID;
    }
  }
}
