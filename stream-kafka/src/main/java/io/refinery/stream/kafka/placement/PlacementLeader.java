package io.refinery.stream.kafka.placement;

import io.refinery.contracts.Topics;
import io.refinery.contracts.stored.stream.StoredInstanceStatus;
import io.refinery.contracts.stored.stream.StoredPlacement;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.Worker;
import io.refinery.stream.kafka.placement.PlacementPlan.Demand;
import io.refinery.stream.kafka.placement.PlacementPlan.State;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * This instance's membership in the group of those that run flows. The member that is given the
 * status topic's partition places the flows. Two that both think so do no harm, as each flow's own
 * group still gives a task to one thread.
 */
public final class PlacementLeader implements AutoCloseable {
  public static final String GROUP = Topics.PREFIX + "stream-instances";

  private static final Duration POLL = Duration.ofSeconds(1);

  /** The heap that an instance must have for each flow. All are taken to have the leader's. */
  private static final long HEAP_FOR_A_FLOW = 2L * 1024 * 1024;

  private final KafkaAccess kafka;
  private final Cluster cluster;
  private final StatusLog log;
  private final String instance;
  private final int standbys;
  private final Supplier<Set<String>> applications;
  private final Worker worker = new Worker("placement", this::stand);
  private final AtomicBoolean outdated = new AtomicBoolean();
  private volatile @Nullable KafkaConsumer<byte[], byte[]> member;
  private volatile boolean leads;
  private volatile @Nullable KafkaException fault;

  public PlacementLeader(
      KafkaAccess kafka,
      Cluster cluster,
      StatusLog log,
      String instance,
      int standbys,
      Supplier<Set<String>> applications) {
    this.kafka = kafka;
    this.cluster = cluster;
    this.log = log;
    this.instance = instance;
    this.standbys = standbys;
    this.applications = applications;
  }

  public void start() {
    worker.start();
  }

  /** Why this instance is not in the group, if it has been refused. */
  public @Nullable KafkaException fault() {
    return fault;
  }

  /** A flow has come or gone, or may need other instances. */
  public void reconsider() {
    if (!outdated.getAndSet(true) && leads) {
      wakeUp();
    }
  }

  private void wakeUp() {
    KafkaConsumer<byte[], byte[]> own = member;
    if (own != null) {
      own.wakeup();
    }
  }

  private void stand(BooleanSupplier running) {
    if (!log.awaitLoaded(POLL)) {
      return;
    }
    KafkaConsumer<byte[], byte[]> own = join();
    member = own;
    try {
      while (running.getAsBoolean()) {
        try {
          own.poll(leads && outdated.get() ? Duration.ZERO : POLL);
        } catch (WakeupException told) {
          // There is something to do.
        }
        leads = own.assignment().contains(StatusLog.TOPIC);
        if (leads && running.getAsBoolean() && outdated.getAndSet(false)) {
          place();
        }
      }
    } catch (KafkaException e) {
      fault = e;
      throw e;
    } finally {
      leads = false;
      own.close(
          CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
              .withTimeout(POLL));
    }
  }

  private void place() {
    try {
      Set<String> instances = cluster.members(GROUP).keySet();
      if (!instances.contains(instance)) {
        // It has been put out, and hears of the next rebalance.
        return;
      }
      Map<String, PublishedStatus> published = log.all();
      Map<String, StoredPlacement> current = new HashMap<>();
      published.forEach(
          (flow, status) -> current.compute(flow, (same, none) -> status.placement()));
      Map<String, Demand> demands = new HashMap<>();
      applications
          .get()
          .forEach(
              flow ->
                  demands.put(flow, demandOf(published.getOrDefault(flow, PublishedStatus.NONE))));
      int capacity = (int) Math.min(1 << 20, Runtime.getRuntime().maxMemory() / HEAP_FOR_A_FLOW);
      log.place(
          PlacementPlan.changes(instances, demands, current, capacity, System.currentTimeMillis()));
    } catch (TimeoutException away) {
      // Leaving the group over this would move the instance's flows.
      outdated.set(true);
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  /** Only an instance that runs a flow knows its tasks, so a new one begins on one. */
  private Demand demandOf(PublishedStatus flow) {
    Collection<StoredInstanceStatus> statuses = flow.running().values();
    int tasks = statuses.stream().mapToInt(StoredInstanceStatus::getTasks).max().orElse(0);
    if (tasks == 0) {
      return new Demand(Math.max(1, flow.instances().size()), State.SMALL);
    } else if (statuses.stream().noneMatch(StoredInstanceStatus::getHasState)) {
      return new Demand(tasks, State.NONE);
    }
    boolean large = statuses.stream().anyMatch(StoredInstanceStatus::getHasLargeState);
    return new Demand(tasks + standbys, large ? State.LARGE : State.SMALL);
  }

  private KafkaConsumer<byte[], byte[]> join() {
    Map<String, Object> settings = new HashMap<>();
    settings.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
    settings.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1_000);
    settings.putAll(kafka.clientSettings());
    settings.put(ConsumerConfig.GROUP_ID_CONFIG, GROUP);
    // A process that was killed takes its own place again, and its flows stay.
    settings.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, instance);
    settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    settings.put(ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    settings.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, 60_000);
    settings.put(
        ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
        CooperativeStickyAssignor.class.getName());
    KafkaConsumer<byte[], byte[]> own =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    own.subscribe(
        List.of(StatusLog.TOPIC.topic()),
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> added) {
            own.pause(added);
            fault = null;
            outdated.set(true);
            own.wakeup();
          }

          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> revoked) {}
        });
    return own;
  }

  /** Leaves the group, so that others take this instance's flows at once. */
  @Override
  public void close() {
    worker.close(this::wakeUp);
  }
}
