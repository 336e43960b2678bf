package io.refinery.stream.kafka;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.stored.stream.StoredLoss;
import io.refinery.contracts.stored.stream.StoredProgress;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import io.refinery.service.cluster.TopicReader;
import io.refinery.stream.kafka.ledger.LedgerReader;
import io.refinery.stream.kafka.topic.BacklogFinder;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.ledger.LedgerFormat;
import io.refinery.stream.ledger.Positions;
import io.refinery.stream.record.Buffers;
import io.refinery.stream.state.StateMigration;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How far a flow has got, by what it has committed. Any instance sees the same. */
final class FlowProgress {
  /**
   * The positions, and the figures that go with exactly those.
   *
   * @param lags by source
   * @param gone by source, the missed offsets that no task has entered in its ledger, as none has
   *     come to them
   * @param expiring the unread offsets that the source's retention takes next
   * @param backlogs the unread offsets of each task
   */
  record Snapshot(
      Positions positions,
      Map<String, Long> lags,
      Map<String, Long> gone,
      long expiring,
      List<Long> backlogs) {
    static final Snapshot NONE = new Snapshot(Positions.NONE, Map.of(), Map.of(), 0, List.of());

    static Snapshot of(StoredProgress stored) {
      return new Snapshot(
          new Positions(
              stored.getPositions().stream()
                  .map(position -> LedgerFormat.POSITIONS.decode(Buffers.array(position)))
                  .toList()),
          stored.getLags(),
          stored.getGone(),
          stored.getExpiring(),
          stored.getBacklogs());
    }

    StoredProgress stored(
        long caughtUpTo,
        Map<String, Long> further,
        SourceEnds ends,
        @Nullable String stall,
        long answered) {
      return new StoredProgress(
          positions.all().stream()
              .map(position -> ByteBuffer.wrap(LedgerFormat.POSITIONS.encode(position)))
              .toList(),
          lags,
          gone,
          expiring,
          backlogs,
          caughtUpTo,
          stall,
          answered,
          further,
          ends.byTopicId());
    }

    /** Whether records or windows are on their way, and so the figures are about to change. */
    boolean hasWork() {
      return lag() > 0
          || counts().pending() > 0
          || positions.hasChangesToWrite()
          || positions.all().stream()
              .anyMatch(position -> StateMigration.holdsRows(position, true));
    }

    long lag() {
      return lags.values().stream().reduce(0L, Long::sum);
    }

    Counts counts() {
      return positions.counts().plus(missed(gone.values().stream().reduce(0L, Long::sum)));
    }

    Map<String, Counts> countsBySource() {
      Map<String, Counts> counts = positions.countsBySource();
      gone.forEach((source, offsets) -> counts.merge(source, missed(offsets), Counts::plus));
      return counts;
    }

    private static Counts missed(long offsets) {
      return new Counts(0, 0, 0, 0, 0, offsets);
    }
  }

  /** The source's end at a time; then, once that is read, how many records have to end. */
  private record Milestone(long time, Map<TopicPartition, Long> ends, @Nullable Positions read) {}

  private final Cluster cluster;
  private final TopicReader reader;
  private final FlowSetups setups;
  private final FlowTopics topics;
  private final LedgerReader ledger;
  private final Clock clock;
  private final StallDetector stalls = new StallDetector();
  private final PartitionProgress byPartition = new PartitionProgress();
  private BacklogFinder backlog;
  private @Nullable TopicLayout layout;
  private @Nullable Milestone milestone;
  private volatile SourceEnds lastEnds = SourceEnds.NONE;
  private volatile Snapshot last = Snapshot.NONE;
  private volatile long caughtUpTo;

  FlowProgress(RuntimeContext context, FlowTopics topics) {
    this.topics = topics;
    cluster = context.cluster();
    reader = context.reader();
    setups = context.setups();
    clock = context.clock();
    ledger = new LedgerReader(reader);
    backlog = new BacklogFinder(reader);
  }

  PartitionProgress byPartition() {
    return byPartition;
  }

  StallDetector stalls() {
    return stalls;
  }

  Snapshot last() {
    return last;
  }

  /** See {@link Supervision#caughtUpTo}. */
  long caughtUpTo() {
    return caughtUpTo;
  }

  /** Takes the figures that another instance has read. */
  synchronized void adopt(StoredProgress published) {
    last = Snapshot.of(published);
    learnEnds(published);
    caughtUpTo = Math.max(caughtUpTo, published.getCaughtUpTo());
    byPartition.adopt(published.getFurther());
    milestone = null;
    stalls.excuse();
  }

  synchronized void learnEnds(StoredProgress published) {
    lastEnds = lastEnds.and(new SourceEnds(published.getEnds()));
  }

  /** Follows another layout, or none while no source is there. */
  synchronized void follow(@Nullable TopicLayout next) {
    if (next == null || layout == null || !next.sources().fits(layout.sources())) {
      milestone = null;
      backlog = new BacklogFinder(reader);
      last = new Snapshot(last.positions(), Map.of(), last.gone(), 0, List.of());
    }
    layout = next;
    if (next != null) {
      lastEnds = lastEnds.within(next.sources());
    }
  }

  SourceEnds lastEnds() {
    return lastEnds;
  }

  synchronized Snapshot refresh() {
    if (layout == null) {
      readLedgerAlone();
    } else if (cluster.stillHas(layout.sources().all())) {
      read(layout);
    }
    return last;
  }

  private void readLedgerAlone() {
    Positions positions = ledger.read(cluster, topics.ledger());
    if (positions != null) {
      last = new Snapshot(positions, Map.of(), deletedUnread(positions), 0, List.of());
    }
  }

  private void read(TopicLayout from) {
    long now = clock.millis();
    SourceTopics sources = from.sources();
    // Asked first, or a purge that keeps just behind the flow would seem to have passed it.
    Map<TopicPartition, Long> starts =
        cluster.offsets(sources.allPartitions(), OffsetSpec.earliest());
    List<TopicPartition> partitions = new ArrayList<>(sources.allPartitions());
    partitions.addAll(from.ledger().allPartitions());
    Map<TopicPartition, Long> ends = cluster.offsets(partitions, OffsetSpec.latest());
    Positions positions = ledger.read(from.ledger(), ends);
    ends.keySet().retainAll(starts.keySet());
    SourceEnds seen = SourceEnds.of(sources, ends);
    if (!seen.equals(lastEnds) && !cluster.stillHas(sources.all())) {
      return;
    }
    lastEnds = seen;
    Map<TopicPartition, Long> unread = from.sourceOffsets(positions);
    Map<String, Long> gone = deletedUnread(positions);
    addGaps(sources, unread, starts, gone);
    unread.replaceAll(
        (each, offset) ->
            backlog.first(
                each,
                Math.max(offset, requireNonNull(starts.get(each))),
                requireNonNull(ends.get(each))));
    passMilestone(
        milestone == null ? new Milestone(now, ends, null) : milestone, unread, positions);
    byPartition.see(now, unread, ends, positions);
    List<Long> backlogs = new ArrayList<>(Collections.nCopies(positions.all().size(), 0L));
    ends.forEach(
        (each, end) ->
            backlogs.set(
                each.partition(),
                backlogs.get(each.partition()) + Math.max(0, end - unread.getOrDefault(each, 0L))));
    for (int p = 0; p < positions.all().size(); p++) {
      boolean hasWork = backlogs.get(p) > 0 || positions.ended(p) < positions.of(p).getRead();
      stalls.see(p, positions.of(p), hasWork, now);
    }
    Map<String, Long> lags = new HashMap<>();
    addGaps(sources, unread, ends, lags);
    long expiring = 0;
    for (Topic source : sources.all()) {
      Map<TopicPartition, Long> ownEnds = within(source, ends);
      long lag = gap(unread, ownEnds);
      if (lag > 0) {
        expiring +=
            Math.min(
                lag,
                gap(
                    unread,
                    RetentionRisk.horizon(cluster, source, within(source, starts), ownEnds, now)));
      }
    }
    last = new Snapshot(positions, lags, gone, expiring, backlogs);
  }

  private static Map<TopicPartition, Long> within(Topic topic, Map<TopicPartition, Long> offsets) {
    return topic.allPartitions().stream()
        .collect(Collectors.toMap(each -> each, each -> requireNonNull(offsets.get(each))));
  }

  /** Counts each partition's gap for every source that reads it. */
  private static void addGaps(
      SourceTopics sources,
      Map<TopicPartition, Long> from,
      Map<TopicPartition, Long> to,
      Map<String, Long> bySource) {
    for (Topic topic : sources.all()) {
      long gap = gap(from, within(topic, to));
      sources
          .namesOfReaders(topic.name())
          .forEach(source -> bySource.merge(source, gap, Long::sum));
    }
  }

  /** The backlog that went with each source that was deleted. */
  private Map<String, Long> deletedUnread(Positions positions) {
    Map<String, StoredLoss> losses = new HashMap<>(setups.recent(topics).getLosses());
    if (layout != null) {
      // A broker that had yet to hear of a new topic may have called it missing.
      layout.sources().all().forEach(topic -> losses.remove(topic.id()));
    }
    Map<String, Long> unread = new HashMap<>();
    for (Map.Entry<String, StoredLoss> loss : losses.entrySet()) {
      List<Long> ends = loss.getValue().getEnds();
      for (int p = 0; p < ends.size(); p++) {
        long start = TopicLayout.offsetIn(loss.getValue().getStarts(), p);
        long lost = Math.max(0, ends.get(p) - positions.next(loss.getKey(), p, start));
        loss.getValue().getSources().forEach(source -> unread.merge(source, lost, Long::sum));
      }
    }
    return unread;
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
