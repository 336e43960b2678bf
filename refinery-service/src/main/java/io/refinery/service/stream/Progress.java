package io.refinery.service.stream;

import static java.util.Objects.requireNonNull;

import io.refinery.service.stream.ledger.LedgerReader;
import io.refinery.service.stream.ledger.Positions;
import io.refinery.service.stream.topic.StreamAdmin;
import io.refinery.service.stream.topic.Topic;
import io.refinery.service.stream.topic.TopicReader;
import io.refinery.service.stream.topic.Unread;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How far a flow has got, by what it has committed. Any instance sees the same. */
final class Progress {
  /** The positions, and the lag that goes with exactly those. */
  record Snapshot(Positions positions, long lag) {}

  /** The source's end at a time; then, once that is read, how many records have to end. */
  private record Milestone(long time, Map<TopicPartition, Long> ends, @Nullable Positions read) {}

  private final StreamAdmin cluster;
  private final TopicReader reader;
  private final LedgerReader ledger;
  private final Clock clock;
  private Unread backlog;
  private @Nullable Layout layout;
  private @Nullable Milestone milestone;
  private volatile Snapshot last = new Snapshot(Positions.NONE, 0);
  private volatile long caughtUpTo;

  Progress(StreamAdmin cluster, TopicReader reader, Clock clock) {
    this.cluster = cluster;
    this.reader = reader;
    this.clock = clock;
    ledger = new LedgerReader(reader);
    backlog = new Unread(reader);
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
    backlog = new Unread(reader);
    last = new Snapshot(last.positions(), 0);
  }

  /** Until a flow has started on this instance, its counts come from the ledger alone. */
  synchronized void refreshEvenIfUnstarted(String ledgerName) {
    Topic ledgerTopic =
        layout == null && last.positions().all().isEmpty() ? cluster.find(ledgerName) : null;
    if (ledgerTopic != null) {
      readOnly(ledgerTopic);
    }
    refresh();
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
    unread.replaceAll(
        (each, offset) -> backlog.first(each, offset, requireNonNull(ends.get(each))));
    ends.keySet().retainAll(unread.keySet());
    passMilestone(
        milestone == null ? new Milestone(now, ends, null) : milestone, unread, positions);
    last = new Snapshot(positions, gap(unread, ends));
    return last;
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
