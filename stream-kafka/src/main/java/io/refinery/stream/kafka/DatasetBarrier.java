package io.refinery.stream.kafka;

import io.refinery.contracts.UnavailableException;
import io.refinery.engine.dataset.Datasets;
import io.refinery.service.cluster.Topic;
import io.refinery.stream.context.SourceTopic;
import io.refinery.stream.version.ReadyVersion;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Holds source records back until the flow has every row that was in a followed dataset's topic
 * before them. It notes where the source ends, then where those topics end. Once the datasets have
 * got that far, all of the noted source may pass, so a backlog waits only once.
 */
final class DatasetBarrier {
  /** A dataset is often a moment behind, which is no news. */
  private static final Duration WORTH_TELLING = Duration.ofSeconds(10);

  private final RuntimeContext context;
  private final VersionLoader versions;

  /** The datasets of a version that follow a topic. */
  private record Followed(@Nullable ReadyVersion version, List<String> names) {}

  private volatile Followed followed = new Followed(null, List.of());
  private final Map<String, long[]> passed = new HashMap<>();
  private volatile @Nullable Wait wait;
  private volatile long askedAt;

  /** It began for the record at this place in the topic with this id. */
  private record Wait(
      String topicId,
      int partition,
      long offset,
      Map<TopicPartition, Long> ends,
      Map<String, Datasets.Demand> demands,
      long since) {}

  DatasetBarrier(RuntimeContext context, VersionLoader versions) {
    this.context = context;
    this.versions = versions;
  }

  @SuppressWarnings("ReferenceEquality") // Each change makes a new one, and this runs per record.
  boolean lets(SourceTopic source, int partition, long offset) {
    Followed known = followed;
    return (known.version == versions.newest() && known.names.isEmpty())
        || letsAfterLooking(source, partition, offset);
  }

  @SuppressWarnings("ReferenceEquality")
  private synchronized boolean letsAfterLooking(SourceTopic source, int partition, long offset) {
    ReadyVersion newest = versions.newest();
    if (newest != followed.version) {
      List<String> now =
          newest.plan().datasets().stream().filter(context.datasets()::follows).sorted().toList();
      if (!now.equals(followed.names)) {
        startOver();
      }
      followed = new Followed(newest, now);
    }
    if (followed.names.isEmpty()) {
      return true;
    }
    try {
      return hasPassed(source, partition, offset) || catchUp(source, partition, offset);
    } catch (KafkaException | UnavailableException away) {
      // The supervisor tells of the broker, and the task asks again.
      return false;
    }
  }

  private void startOver() {
    passed.clear();
    wait = null;
  }

  private boolean hasPassed(SourceTopic source, int partition, long offset) {
    long[] ends = passed.get(source.id());
    return ends != null && partition < ends.length && offset < ends[partition];
  }

  private boolean catchUp(SourceTopic source, int partition, long offset) {
    askedAt = context.clock().millis();
    while (true) {
      Wait current = wait;
      if (current == null) {
        Map<TopicPartition, Long> ends =
            context
                .cluster()
                .offsets(
                    Topic.partitionsOf(source.name(), source.partitions()), OffsetSpec.latest());
        current =
            new Wait(
                source.id(),
                partition,
                offset,
                ends,
                followed.names.stream()
                    .collect(Collectors.toMap(name -> name, context.datasets()::demand)),
                askedAt);
        wait = current;
      }
      if (!current.demands.entrySet().stream().allMatch(this::isMet)) {
        return false;
      }
      wait = null;
      long[] ends = new long[current.ends.size()];
      current.ends.forEach((each, end) -> ends[each.partition()] = end);
      passed.put(current.topicId, ends);
      // A record that is held from an earlier source may lie past this one's end.
      if (hasPassed(source, partition, offset)
          || (current.topicId.equals(source.id())
              && current.partition == partition
              && current.offset == offset)) {
        return true;
      }
    }
  }

  private boolean isMet(Map.Entry<String, Datasets.Demand> demand) {
    OptionalInt version = demand.getValue().version();
    return version.isPresent() && versions.hasDatasets(Map.of(demand.getKey(), version.getAsInt()));
  }

  /** Why records wait for good, or null. */
  @Nullable String fault() {
    Wait current = active();
    return current == null
        ? null
        : current.demands.entrySet().stream()
            .flatMap(
                demand ->
                    Stream.ofNullable(demand.getValue().fault())
                        .map(
                            fault ->
                                "the dataset %s is behind its topic: %s"
                                    .formatted(demand.getKey(), fault)))
            .findFirst()
            .orElse(null);
  }

  /** Why records wait, if that is worth telling. */
  @Nullable String delay() {
    Wait current = active();
    String fault = fault();
    return fault != null
            || current == null
            || context.clock().millis() - current.since < WORTH_TELLING.toMillis()
        ? fault
        : "the dataset "
            + String.join(", ", current.demands.keySet())
            + " is catching up with its topic";
  }

  /** The task that began a wait may have gone to another instance. */
  private @Nullable Wait active() {
    return context.clock().millis() - askedAt < WORTH_TELLING.toMillis() ? wait : null;
  }
}
