package io.refinery.service.stream;

import static java.util.Objects.requireNonNull;

import io.refinery.service.stream.ledger.LedgerReader;
import io.refinery.service.stream.ledger.Positions;
import io.refinery.service.stream.topic.Cluster;
import io.refinery.service.stream.topic.Topic;
import io.refinery.service.stream.topic.TopicReader;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How far a flow has got, by what it has committed. Any instance sees the same. */
final class Progress {
  /** A gap this small may be nothing but transaction markers, even while the flow moves. */
  private static final int SMALL_GAP = 16;

  /** The positions, and the lag that goes with exactly those. */
  record Snapshot(Positions positions, long lag) {}

  /** The source's end at a time; then, once that is read, how many records have to end. */
  private record Milestone(long time, Map<TopicPartition, Long> ends, @Nullable Positions read) {}

  private final Cluster cluster;
  private final TopicReader reader;
  private final LedgerReader ledger;
  private final Clock clock;
  private final Map<TopicPartition, Long> lastOffsets = new HashMap<>();
  private final Map<TopicPartition, Long> nextRecords = new HashMap<>();
  private final Map<TopicPartition, Long> emptyUpTo = new HashMap<>();
  private @Nullable Layout layout;
  private @Nullable Milestone milestone;
  private volatile Snapshot last = new Snapshot(Positions.NONE, 0);
  private volatile long caughtUpTo;

  Progress(Cluster cluster, TopicReader reader, Clock clock) {
    this.cluster = cluster;
    this.reader = reader;
    this.clock = clock;
    ledger = new LedgerReader(reader);
  }

  Snapshot last() {
    return last;
  }

  /** See {@link Supervision#caughtUpTo}. */
  long caughtUpTo() {
    return caughtUpTo;
  }

  /** Follows another layout, or none while the source is missing. */
  synchronized void follow(@Nullable Layout next) {
    layout = next;
    milestone = null;
    lastOffsets.clear();
    nextRecords.clear();
    emptyUpTo.clear();
    last = new Snapshot(last.positions(), 0);
  }

  /** Reads the counts of a flow whose source is missing. */
  synchronized void readOnly(Topic ledgerTopic) {
    Map<TopicPartition, Long> ends =
        cluster.offsets(ledgerTopic.allPartitions(), OffsetSpec.latest());
    last = new Snapshot(ledger.read(ledgerTopic, ends), 0);
  }

  synchronized Snapshot refresh() {
    Layout topics = layout;
    if (topics == null) {
      return last;
    }
    long now = clock.millis();
    List<TopicPartition> partitions = new ArrayList<>(topics.source().allPartitions());
    partitions.addAll(topics.ledger().allPartitions());
    Map<TopicPartition, Long> ends = cluster.offsets(partitions, OffsetSpec.latest());
    Positions positions = ledger.read(topics.ledger(), ends);
    Map<TopicPartition, Long> unread = topics.sourceOffsets(positions);
    unread.replaceAll((each, offset) -> firstUnread(each, offset, requireNonNull(ends.get(each))));
    ends.keySet().retainAll(unread.keySet());
    passMilestone(
        milestone == null ? new Milestone(now, ends, null) : milestone, unread, positions);
    last = new Snapshot(positions, gap(unread, ends));
    return last;
  }

  /** Markers, aborted records and expired ones have offsets too, so a gap may hold no record. */
  private long firstUnread(TopicPartition partition, long offset, long end) {
    boolean moved = !Objects.equals(lastOffsets.put(partition, offset), offset);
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

  private void passMilestone(Milestone next, Map<TopicPartition, Long> unread, Positions now) {
    Positions read = next.read == null && gap(unread, next.ends) == 0 ? now : next.read;
    if (read != null
        && IntStream.range(0, read.all().size())
            .allMatch(p -> now.ended(p) >= read.of(p).getRead())) {
      caughtUpTo = next.time;
      milestone = null;
    } else {
      milestone = new Milestone(next.time, next.ends, read);
    }
  }

  private static long gap(Map<TopicPartition, Long> from, Map<TopicPartition, Long> to) {
    return to.entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - from.getOrDefault(end.getKey(), 0L)))
        .sum();
  }
}
