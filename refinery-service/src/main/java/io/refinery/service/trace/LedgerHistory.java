package io.refinery.service.trace;

import static io.refinery.stream.ledger.Positions.endedBy;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredRecord;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettled;
import io.refinery.stream.ledger.LedgerFormat;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one task's ledger shows of one record. It is given the entries in their order. Compaction
 * leaves the takeovers and the rejects, and of the positions only recent ones, so periods widen
 * with age.
 */
final class LedgerHistory {
  /** A position, with the version of the records after it. */
  private record Mark(StoredPosition position, int nextVersion, long time, boolean isTakeover) {}

  private static final Mark NOTHING = new Mark(LedgerFormat.BEGINNING, 1, 0, true);

  /** The marks around something that the task did. */
  private static final class Span {
    final Mark before;
    final long time;
    @Nullable Mark after;
    @Nullable Mark ended;

    Span(Mark before, long time) {
      this.before = before;
      this.time = time;
    }

    Period period(Mark latest, long to) {
      int first = Math.max(1, before.nextVersion);
      int last = Math.max(first, requireNonNullElse(after, latest).position.getVersion());
      return new Period(
          first,
          last,
          time,
          to,
          before.time == 0 ? null : before.position,
          ended == null ? null : ended.position);
    }
  }

  private final Position origin;
  private final String topicId;
  private final Map<Long, StoredReject> open = new LinkedHashMap<>();
  private Mark latest = NOTHING;
  private boolean isPassed;
  private boolean wasAhead;
  private @Nullable Span reading;
  private @Nullable Span lastTry;
  private @Nullable Span settling;
  private @Nullable StoredReject closed;
  private @Nullable StoredSettled settled;

  LedgerHistory(Position origin, String topicId) {
    this.origin = origin;
    this.topicId = topicId;
  }

  void add(byte[] key, byte @Nullable [] value, long time) {
    if (LedgerFormat.isReject(key)) {
      changeReject(LedgerFormat.rowOf(key), value, time);
    } else if (value != null && LedgerFormat.isSettled(key)) {
      StoredSettled entry = LedgerFormat.SETTLED.decode(value);
      settled = isOwn(entry.getReject()) ? entry : settled;
    } else if (value != null && (LedgerFormat.isPosition(key) || LedgerFormat.isTakeover(key))) {
      StoredPosition position = LedgerFormat.POSITIONS.decode(value);
      boolean isTakeover = LedgerFormat.isTakeover(key);
      int next = isTakeover ? LedgerFormat.versionOf(key) : position.getVersion();
      reach(new Mark(position, next, time, isTakeover));
    }
  }

  private void changeReject(long row, byte @Nullable [] value, long time) {
    if (value == null && open.containsKey(row)) {
      closed = open.remove(row);
      settling = new Span(latest, time);
    } else if (value != null) {
      StoredReject reject = LedgerFormat.REJECTS.decode(value);
      if (isOwn(reject)) {
        open.put(row, reject);
        lastTry = reject.getAttempts() == 0 ? null : new Span(latest, time);
      }
    }
  }

  private boolean isOwn(StoredReject reject) {
    StoredRecord source = reject.getSource();
    return source.getOffset() == origin.offset() && source.getTopic().equals(origin.topic());
  }

  private void reach(Mark mark) {
    Long next = mark.position.getOffsets().get(topicId);
    boolean passes = next != null && next > origin.offset();
    wasAhead |= next != null && !passes;
    if (passes && !isPassed) {
      // Compaction takes no position from after one that it has left, so this is the very commit.
      reading = new Span(latest, latest.isTakeover ? latest.time : mark.time);
      reading.after = mark;
    }
    isPassed = passes;
    if (reading != null
        && reading.ended == null
        && endedBy(mark.position) >= requireNonNull(reading.after).position.getRead()) {
      reading.ended = mark;
    }
    for (Span replay : Arrays.asList(lastTry, settling)) {
      if (replay != null && replay.after == null) {
        replay.after = mark;
        replay.ended = mark;
      }
    }
    latest = mark;
  }

  /** When the record was last read from its topic, or null if the task has not come to it. */
  @Nullable Period reading(long now) {
    return reading == null
        ? null
        : reading.period(latest, reading.ended == null ? now : reading.ended.time);
  }

  /** The least and the greatest that {@code row()} can have been. */
  List<Long> rows() {
    Span span = requireNonNull(reading);
    return List.of(
        span.before.position.getRead() + 1, requireNonNull(span.after).position.getRead());
  }

  /** Whether the task ever stood at or before the record. */
  boolean wasAhead() {
    return wasAhead;
  }

  /** Whether the task has gone back, and has yet to read the record again. */
  boolean isDueAgain() {
    return reading != null && !isPassed;
  }

  /** How many of the task's last records have not ended, or 0 if this one cannot be among them. */
  long pending() {
    return reading == null || reading.ended != null
        ? 0
        : latest.position.getRead() - endedBy(latest.position);
  }

  long nextOffset() {
    return latest.position.getOffsets().getOrDefault(topicId, 0L);
  }

  @Nullable StoredReject openReject() {
    return open.values().stream().findFirst().orElse(null);
  }

  /** The reject that was settled last, if the ledger still has it. */
  @Nullable StoredReject closedReject() {
    return closed != null || settled == null ? closed : settled.getReject();
  }

  /** The entry of a reject that was discarded, or corrected and settled. */
  @Nullable StoredSettled settled() {
    return settled;
  }

  /** When a replay last rejected the record again. */
  @Nullable Period lastTry() {
    return lastTry == null ? null : lastTry.period(latest, lastTry.time);
  }

  @Nullable Period settling() {
    return settling == null ? null : settling.period(latest, settling.time);
  }
}
