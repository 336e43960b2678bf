package io.refinery.profiles.read;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.UnavailableException;
import io.refinery.profiles.config.ProfileSettings;
import io.refinery.service.cluster.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;

/**
 * Reads this instance's share of the profiled topics' partitions. After any failure it is thrown
 * away with all that it has not committed, and another starts from the group's offsets.
 */
public final class ProfileConsumer implements ConsumerRebalanceListener {
  private static final Logger LOG = Logger.getLogger(ProfileConsumer.class);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration COMMIT = Duration.ofMillis(400);
  private static final Duration REGISTRY_RETRY = Duration.ofSeconds(10);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final WatchedTopics watches;
  private final Function<String, Map<String, Long>> storedProgress;
  private final PendingStatistics tallies;
  private final ChangeWriter writer;
  private final LongConsumer lag;

  private Map<String, WatchedTopics.Watch> subscribed = Map.of();
  private final Map<String, WatchedTopics.Watch> known = new HashMap<>();
  private final Set<TopicPartition> unplaced = new HashSet<>();
  private final Map<TopicPartition, Instant> awaitingRegistry = new HashMap<>();
  private final Map<TopicPartition, Long> committed = new HashMap<>();
  private final Map<TopicPartition, OffsetAndMetadata> reached = new HashMap<>();
  private final BusyTopics busy = new BusyTopics();
  private Instant nextCommit = Instant.MIN;
  private boolean ended;

  /**
   * Prepares to read.
   *
   * @param storedProgress gives the offsets up to which a topic's store has counted, by partition
   * @param lag is told how many offsets of its partitions are unread
   */
  public ProfileConsumer(
      Cluster cluster,
      ProfileSettings settings,
      WatchedTopics watches,
      Function<String, Map<String, Long>> storedProgress,
      PendingStatistics tallies,
      ChangeWriter writer,
      LongConsumer lag) {
    this.lag = lag;
    this.watches = watches;
    this.storedProgress = storedProgress;
    this.tallies = tallies;
    this.writer = writer;
    consumer =
        cluster.consumer(
            Map.of(
                "group.id", settings.readersGroup(),
                "partition.assignment.strategy", CooperativeStickyAssignor.class.getName(),
                "session.timeout.ms", 10_000,
                "heartbeat.interval.ms", 1_000,
                "metadata.max.age.ms", 5_000,
                "max.poll.records", 5_000,
                "fetch.max.bytes", 8 << 20,
                // The system sizes the buffer, so that a fetch takes few reads.
                "receive.buffer.bytes", -1,
                // Waiting for a fuller fetch spares the broker many small ones.
                "fetch.min.bytes", 256 << 10,
                "fetch.max.wait.ms", 200));
  }

  public void run(BooleanSupplier running) {
    try {
      writer.begin();
      while (running.getAsBoolean() && subscribe(watches.current())) {
        if (subscribed.isEmpty()) {
          lag.accept(0);
          LockSupport.parkNanos(POLL.toNanos());
          continue;
        }
        ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
        records.partitions().forEach(partition -> count(partition, records.records(partition)));
        notePositions();
        if (tallies.isFull()) {
          commit();
        } else if (Instant.now().isAfter(nextCommit)) {
          commitAllBut(busy.at(Instant.now()));
        }
        place();
        retryRegistry();
      }
    } finally {
      ended = true;
      consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
    }
  }

  /** False if a topic was made anew, so that this reader's positions in it mean nothing. */
  private boolean subscribe(Map<String, WatchedTopics.Watch> wanted) {
    if (wanted.equals(subscribed)) {
      return true;
    }
    for (Map.Entry<String, WatchedTopics.Watch> each : wanted.entrySet()) {
      WatchedTopics.Watch before = known.put(each.getKey(), each.getValue());
      if (before != null && !before.id().equals(each.getValue().id())) {
        return false;
      }
    }
    commit();
    subscribed = wanted;
    consumer.subscribe(wanted.keySet(), this);
    return true;
  }

  private void count(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records) {
    WatchedTopics.Watch watch = watchOf(partition);
    for (ConsumerRecord<byte[], byte[]> record : records) {
      try {
        tallies.add(watch, record);
      } catch (UnavailableException away) {
        LOG.warnf("The profile of %s waits: %s", partition, away.reason());
        consumer.seek(partition, record.offset());
        consumer.pause(List.of(partition));
        awaitingRegistry.put(partition, Instant.now().plus(REGISTRY_RETRY));
        reach(partition, record.offset());
        return;
      }
    }
    busy.read(watch.id(), records.size(), Instant.now());
    reach(partition, records.get(records.size() - 1).offset() + 1);
  }

  /** Positions also move without records, past the ends of transactions and aborted ones. */
  private void notePositions() {
    long unread = 0;
    for (TopicPartition partition : consumer.assignment()) {
      if (!unplaced.contains(partition)) {
        reach(partition, consumer.position(partition));
        unread += consumer.currentLag(partition).orElse(0);
      }
    }
    lag.accept(unread);
  }

  private void reach(TopicPartition partition, long offset) {
    if (committed.getOrDefault(partition, -1L) != offset) {
      reached.put(partition, new OffsetAndMetadata(offset, watchOf(partition).id()));
    }
  }

  private void commit() {
    commitAllBut(Set.of());
  }

  private void commitAllBut(Set<String> topicIds) {
    Map<TopicPartition, OffsetAndMetadata> due = new HashMap<>(reached);
    due.values().removeIf(offset -> topicIds.contains(offset.metadata()));
    if (!due.isEmpty()) {
      writer.commit(tallies.drainAllBut(topicIds), due, consumer.groupMetadata());
      due.forEach((partition, offset) -> committed.put(partition, offset.offset()));
      reached.keySet().removeAll(due.keySet());
      busy.committedAllBut(topicIds);
      nextCommit = Instant.now().plus(COMMIT);
    }
  }

  /** Kafka forgets the offsets of a group that rests for a week, so the stores are asked too. */
  private void place() {
    if (unplaced.isEmpty()) {
      return;
    }
    Map<TopicPartition, OffsetAndMetadata> ofGroup = consumer.committed(unplaced);
    for (TopicPartition partition : List.copyOf(unplaced)) {
      WatchedTopics.Watch watch = watchOf(partition);
      OffsetAndMetadata offset = ofGroup.get(partition);
      Long start;
      try {
        start =
            offset != null && watch.id().equals(offset.metadata())
                ? Long.valueOf(offset.offset())
                : storedProgress
                    .apply(partition.topic())
                    .get(String.valueOf(partition.partition()));
      } catch (UnavailableException storeIsRestoring) {
        continue;
      }
      consumer.seek(partition, start == null ? firstOffset(partition, watch.since()) : start);
      consumer.resume(List.of(partition));
      unplaced.remove(partition);
    }
  }

  private long firstOffset(TopicPartition partition, long since) {
    if (since <= 0) {
      return Collections.max(consumer.beginningOffsets(List.of(partition)).values());
    }
    long end = Collections.max(consumer.endOffsets(List.of(partition)).values());
    OffsetAndTimestamp first = consumer.offsetsForTimes(Map.of(partition, since)).get(partition);
    return first == null ? end : first.offset();
  }

  private void retryRegistry() {
    List<TopicPartition> due =
        awaitingRegistry.entrySet().stream()
            .filter(each -> Instant.now().isAfter(each.getValue()))
            .map(Map.Entry::getKey)
            .toList();
    due.forEach(awaitingRegistry::remove);
    consumer.resume(due);
  }

  private WatchedTopics.Watch watchOf(TopicPartition partition) {
    return requireNonNull(known.get(partition.topic()));
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    consumer.pause(partitions);
    unplaced.addAll(partitions);
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    if (!ended) {
      commit();
    }
    for (TopicPartition partition : partitions) {
      unplaced.remove(partition);
      awaitingRegistry.remove(partition);
      committed.remove(partition);
    }
  }

  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    if (!ended) {
      throw new KafkaException("another instance has taken over this one's partitions");
    }
  }
}
