package io.refinery.stream.kafka.topic;

import io.refinery.service.cluster.TopicReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;

/** Finds where a reader's backlog begins, and remembers enough to ask the broker seldom. */
public final class BacklogFinder {
  /** A gap this small may be nothing but transaction markers, even while the reader moves. */
  private static final int SMALL_GAP = 16;

  private final TopicReader reader;
  private final Map<TopicPartition, Long> lastOffsets = new HashMap<>();
  private final Map<TopicPartition, Long> nextRecords = new HashMap<>();
  private final Map<TopicPartition, Long> emptyUpTo = new HashMap<>();

  public BacklogFinder(TopicReader reader) {
    this.reader = reader;
  }

  /** Markers, aborted records and expired ones have offsets too, so a gap may hold no record. */
  public long first(TopicPartition partition, long offset, long end) {
    Long before = lastOffsets.put(partition, offset);
    boolean moved = !Objects.equals(before, offset);
    if (before != null && offset < before) {
      // The reader has gone back, to run history again.
      emptyUpTo.remove(partition);
      nextRecords.remove(partition);
    }
    long from = Math.max(offset, emptyUpTo.getOrDefault(partition, 0L));
    if (from >= end
        || (moved && end - from > SMALL_GAP)
        || nextRecords.getOrDefault(partition, -1L) == from) {
      return from;
    }
    reader.read(
        partition,
        from,
        end,
        record -> {
          nextRecords.put(partition, record.offset());
          return false;
        });
    long next = nextRecords.getOrDefault(partition, -1L);
    emptyUpTo.put(partition, next >= from ? next : end);
    return next >= from ? next : end;
  }
}
