package io.refinery.stream.ledger;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.WindowCounts;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredRemoteWrites;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Where each of a flow's tasks stood at its last commit, by partition. */
public record Positions(List<StoredPosition> all) {
  public static final Positions NONE = new Positions(List.of());

  public StoredPosition of(int partition) {
    return partition < all.size() ? all.get(partition) : LedgerFormat.BEGINNING;
  }

  /** How many of a partition's records have come to their end. */
  public long ended(int partition) {
    return endedBy(of(partition));
  }

  /** They are the first so many, and all that they wrote is in the targets. */
  public static long endedBy(StoredPosition position) {
    long unacknowledged =
        position.getRemoteWrites().stream().mapToLong(StoredRemoteWrites::getEnded).sum();
    return position.getOut() + position.getFiltered() + position.getRejected() - unacknowledged;
  }

  /**
   * Whether rows or deletes are on their way to the task that writes them, or have yet to start.
   */
  public boolean hasChangesToWrite() {
    return all.stream().anyMatch(each -> !each.getRemoteWrites().isEmpty() || each.getTruncating());
  }

  public Counts counts() {
    return countsBySource().values().stream().reduce(Counts.NONE, Counts::plus);
  }

  /** The same by source, for each that has any. */
  public Map<String, Counts> countsBySource() {
    Map<String, Counts> sources = new TreeMap<>();
    for (StoredPosition position : all) {
      new SourceTallies(position)
          .bySource()
          .forEach((source, own) -> sources.merge(source, own, Counts::plus));
    }
    unacknowledged()
        .forEach(
            (source, out) -> sources.merge(source, new Counts(0, -out, 0, 0, out), Counts::plus));
    sources.replaceAll((source, counts) -> withoutDebt(counts));
    return sources;
  }

  /** By source, the records that are out as soon as another task has written their rows. */
  private Map<String, Long> unacknowledged() {
    Map<String, Long> total = new HashMap<>();
    all.stream()
        .flatMap(position -> position.getRemoteWrites().stream())
        .forEach(batch -> batch.getOut().forEach((source, n) -> total.merge(source, n, Long::sum)));
    return total;
  }

  /** A join may drop a row before the row's own task has counted it as out. */
  private static Counts withoutDebt(Counts counts) {
    long debt = Math.max(0, -counts.out());
    return counts.plus(new Counts(0, debt, 0, 0, -debt));
  }

  /** The rows that have passed each edge. */
  public Map<String, Long> edges() {
    return sumByStep(StoredPosition::getEdges);
  }

  /** The open rejects that are not of source records are of windows. */
  public WindowCounts windows() {
    long open = rejectedByStep().values().stream().mapToLong(Long::longValue).sum();
    long rejected = open - sum(each -> each.getRejected() + (each.getPartlyRejected() ? 1 : 0));
    return new WindowCounts(Math.max(rejected, sum(StoredPosition::getWindowsEnded)), rejected);
  }

  /** The next offset to read in a partition of the topic with this id. */
  public long next(String topicId, int partition, long start) {
    return of(partition).getOffsets().getOrDefault(topicId, start);
  }

  public Map<String, Long> rejectedByStep() {
    return sumByStep(StoredPosition::getRejectedByStep);
  }

  /** Rows, of which a record may make several. */
  public Map<String, Long> filteredByStep() {
    return sumByStep(StoredPosition::getFilteredByStep);
  }

  /** Unlike the counts, this and the next two never go down. */
  public Map<RejectCause, Long> rejectedEver() {
    Map<RejectCause, Long> total = new HashMap<>();
    for (StoredPosition each : all) {
      each.getRejectedEver().forEach((key, n) -> total.merge(RejectCause.ofKey(key), n, Long::sum));
    }
    return total;
  }

  public long timesOut() {
    return sum(each -> each.getOut() + each.getUnwritten())
        - unacknowledged().values().stream().reduce(0L, Long::sum);
  }

  public long timesRejected() {
    return sum(each -> each.getRejected() + each.getSettled());
  }

  public Optional<String> failure() {
    return all.stream().map(StoredPosition::getFailure).filter(Objects::nonNull).findFirst();
  }

  private long sum(ToLongFunction<StoredPosition> count) {
    return all.stream().mapToLong(count).sum();
  }

  private Map<String, Long> sumByStep(Function<StoredPosition, Map<String, Long>> counts) {
    Map<String, Long> total = new HashMap<>();
    all.forEach(each -> counts.apply(each).forEach((step, n) -> total.merge(step, n, Long::sum)));
    return total;
  }
}
