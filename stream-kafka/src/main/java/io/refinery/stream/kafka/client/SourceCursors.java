package io.refinery.stream.kafka.client;

import io.refinery.service.cluster.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one place where a position in a source moves. A task reads on from its ledger's offset, never
 * from the group's; it gets only records of the topic that this offset belongs to; and it hears of
 * every offset that is passed without a record, by a {@link OffsetJump}.
 */
public final class SourceCursors {
  private static final Logger LOG = LoggerFactory.getLogger(SourceCursors.class);

  private final Set<String> sources;
  private final ToLongFunction<TopicPartition> starts;
  private final BooleanSupplier isSameTopic;
  private final Map<TopicPartition, Cursor> cursors = new ConcurrentHashMap<>();
  private final AtomicBoolean inDoubt = new AtomicBoolean(true);

  /** The offset that a task expects next, and whether the consumer stands there. */
  private static final class Cursor {
    long next;
    boolean placed;

    Cursor(long next) {
      this.next = next;
    }
  }

  /**
   * @param starts where the flow began, by partition
   * @param isSameTopic asks the cluster whether each name still leads to the same topic
   */
  public SourceCursors(
      List<Topic> sources, ToLongFunction<TopicPartition> starts, BooleanSupplier isSameTopic) {
    this.sources = sources.stream().map(Topic::name).collect(Collectors.toSet());
    this.starts = starts;
    this.isSameTopic = isSameTopic;
  }

  /** A task has begun, with this next offset in its ledger unless it has never read any. */
  public void open(TopicPartition partition, OptionalLong next) {
    long start = isSource(partition) ? starts.applyAsLong(partition) : 0;
    cursors.put(partition, new Cursor(next.orElse(start)));
  }

  void close(TopicPartition partition) {
    cursors.remove(partition);
  }

  void move(TopicPartition partition, long offset) {
    cursors.put(partition, new Cursor(offset));
  }

  /** A consumer fetches by topic id, so it can pass to a namesake only with new metadata. */
  void metadataChanged() {
    inDoubt.set(true);
  }

  /** Takes the consumer to where each task expects it. */
  void place(Consumer<?, ?> consumer, Set<TopicPartition> assigned) {
    cursors.forEach(
        (partition, cursor) -> {
          boolean isOurs = assigned.contains(partition);
          if (isOurs && !cursor.placed) {
            consumer.seek(partition, cursor.next);
          }
          cursor.placed = isOurs;
        });
  }

  /** What tasks may have of a poll. Whatever is left out will be fetched again. */
  ConsumerRecords<byte[], byte[]> admit(ConsumerRecords<byte[], byte[]> polled) {
    if (polled.nextOffsets().keySet().stream().noneMatch(this::isSource)) {
      return polled;
    }
    boolean trusted = !inDoubt.get() || verify();
    Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> admitted = new HashMap<>();
    Map<TopicPartition, OffsetAndMetadata> reached = new HashMap<>();
    polled
        .nextOffsets()
        .forEach(
            (partition, next) -> {
              List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
              if (isSource(partition)) {
                Cursor cursor = cursors.get(partition);
                if (cursor == null) {
                  return;
                }
                cursor.placed &= trusted;
                if (!cursor.placed) {
                  return;
                }
                records = advance(partition, cursor, records, next.offset());
              }
              reached.put(partition, next);
              if (!records.isEmpty()) {
                admitted.put(partition, records);
              }
            });
    return new ConsumerRecords<>(admitted, reached);
  }

  /**
   * Goes on at the nearest offset that the log still has, and counts the distance as missed. The
   * log's start has passed the position, or else a new leader lacks the log's end.
   */
  ConsumerRecords<byte[], byte[]> recover(Consumer<?, ?> consumer, OffsetOutOfRangeException gone) {
    TopicPartition partition =
        gone.partitions().stream().filter(this::isSource).findAny().orElseThrow(() -> gone);
    Cursor cursor = cursors.get(partition);
    if (cursor == null) {
      consumer.seekToBeginning(List.of(partition));
      return ConsumerRecords.empty();
    }
    boolean wasPlaced = cursor.placed;
    cursor.placed = false;
    // Asked before as well, since a deleted topic's offsets are waited for.
    if (!wasPlaced || !verify()) {
      return ConsumerRecords.empty();
    }
    long to = nearest(consumer, partition, cursor.next, gone);
    if (to == cursor.next || !verify()) {
      return ConsumerRecords.empty();
    }
    LOG.warn("{} no longer has the offset {}; reading goes on at {}", partition, cursor.next, to);
    OffsetJump jump = new OffsetJump(to, Math.abs(to - cursor.next));
    cursor.next = to;
    return new ConsumerRecords<>(
        Map.of(partition, List.of(carrying(partition, jump))),
        Map.of(partition, new OffsetAndMetadata(to)));
  }

  private static long nearest(
      Consumer<?, ?> consumer, TopicPartition partition, long offset, RuntimeException gone) {
    if (gone instanceof LogTruncationException cut) {
      OffsetAndMetadata divergent = cut.divergentOffsets().get(partition);
      if (divergent != null) {
        return divergent.offset();
      }
    }
    long start = consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, offset);
    return offset < start
        ? start
        : Math.min(offset, consumer.endOffsets(List.of(partition)).getOrDefault(partition, offset));
  }

  /**
   * Within a fetch, only markers and aborted or compacted records are passed. Those at its end go
   * in the ledger too, or they would count as missed once they expire.
   */
  private static List<ConsumerRecord<byte[], byte[]>> advance(
      TopicPartition partition,
      Cursor cursor,
      List<ConsumerRecord<byte[], byte[]>> records,
      long next) {
    long told = records.isEmpty() ? cursor.next : records.get(records.size() - 1).offset() + 1;
    cursor.next = Math.max(told, next);
    if (next <= told) {
      return records;
    }
    List<ConsumerRecord<byte[], byte[]>> withJump = new ArrayList<>(records.size() + 1);
    withJump.addAll(records);
    withJump.add(carrying(partition, new OffsetJump(next, 0)));
    return withJump;
  }

  private static ConsumerRecord<byte[], byte[]> carrying(
      TopicPartition partition, OffsetJump jump) {
    ConsumerRecord<byte[], byte[]> empty =
        new ConsumerRecord<>(
            partition.topic(), partition.partition(), Math.max(0, jump.to() - 1), null, null);
    empty.headers().add(jump);
    return empty;
  }

  private boolean verify() {
    inDoubt.set(false);
    boolean same = isSameTopic.getAsBoolean();
    if (!same) {
      inDoubt.set(true);
    }
    return same;
  }

  private boolean isSource(TopicPartition partition) {
    return sources.contains(partition.topic());
  }
}
