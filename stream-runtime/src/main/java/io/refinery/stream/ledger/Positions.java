package io.refinery.stream.ledger;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.WindowCounts;
import io.refinery.contracts.stored.stream.StoredPosition;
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
    StoredPosition position = of(partition);
    return position.getOut() + position.getFiltered() + position.getRejected();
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
    sources.replaceAll((source, counts) -> withoutDebt(counts));
    return sources;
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
    return sum(each -> each.getOut() + each.getUnwritten());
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
