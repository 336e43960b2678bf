package io.refinery.stream.kafka;

import io.refinery.contracts.stored.stream.StoredInstanceStatus;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Makes sure that a replaced version takes no more records, on any instance. Each says when it has
 * left the older versions behind, and a publisher waits for those that are in the flow's group. One
 * that joins later is in nobody's list, so it looks at what the others have said before it reads.
 */
final class VersionFloor {
  private final RuntimeContext context;
  private final FlowTopics topics;
  private final Runnable onAsking;
  private final AtomicLong asked = new AtomicLong();
  private volatile long answered;
  private volatile int floor;

  VersionFloor(RuntimeContext context, FlowTopics topics, Runnable onAsking) {
    this.context = context;
    this.topics = topics;
    this.onAsking = onAsking;
  }

  /** For a task that has just begun: whether it may read its source yet. */
  BooleanSupplier askToRead() {
    long ticket = asked.incrementAndGet();
    onAsking.run();
    return () -> answered >= ticket;
  }

  /** Lets the tasks that have asked read, unless another instance knows a newer version. */
  void answer(int running) {
    long upTo = asked.get();
    if (upTo > answered) {
      int newest = context.setups().floors(topics).values().stream().reduce(running, Math::max);
      if (newest > running) {
        throw new NotReadyException("version " + newest + " has not reached this instance yet");
      }
      answered = upTo;
    }
  }

  /** Says that this instance starts no more records under an older version than this. */
  void raise(int version) {
    if (version > floor) {
      if (version > 1) {
        context.setups().raiseFloor(topics, context.folder().memberId(), version);
      }
      floor = version;
    }
  }

  /** The version below which this instance starts no record, or 0 before its first look. */
  int floor() {
    return floor;
  }

  /**
   * The instances that may still start a record under an older version than this.
   *
   * @param placed what the instances that should run the flow say; others may be in its group yet
   */
  static List<String> behind(
      RuntimeContext context,
      FlowTopics topics,
      int version,
      Map<String, StoredInstanceStatus> placed) {
    Map<String, String> behind = new TreeMap<>();
    placed.forEach(
        (instance, status) -> {
          if (status.getFloor() < version) {
            boolean asked = instance.equals(context.folder().instanceId());
            behind.put(instance, asked ? instance + " (the one that was asked)" : instance);
          }
        });
    Map<String, String> members = context.cluster().members(topics.application());
    Map<String, Integer> floors = context.setups().floors(topics);
    members.forEach(
        (member, host) -> {
          String instance = StateFolder.instanceOf(member);
          if (floors.getOrDefault(StateFolder.firstMemberOf(instance), 1) < version) {
            behind.put(instance, instance + " (at " + host + ")");
          }
        });
    return List.copyOf(behind.values());
  }
}
