package io.refinery.engine.plan;

import io.refinery.engine.plan.KeyFinder.Found;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Json;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which rows leave the targets of one {@link Line}: at a delete, a change of key, or a
 * filter.
 */
final class Deletes {
  /** Debezium puts this on the delete that begins a change of primary key, and its tombstone. */
  private static final String NEW_KEY = "__debezium.newkey";

  private final KeyTracer tracer;
  private final List<KeyFinder> targets;
  private final List<KeyFinder> ofFiltered;
  private final boolean readsChanges;
  private final PlainTombstones plain;

  // Threads may race here: a stale value only costs one more look.
  private boolean observing;

  Deletes(KeyTracer tracer, List<KeyFinder> targets, boolean readsChanges, HiddenColumns hidden) {
    this.tracer = tracer;
    this.targets = List.copyOf(targets);
    this.readsChanges = readsChanges;
    plain = new PlainTombstones(readsChanges ? List.of() : this.targets, hidden);
    observing = plain.isObservant();
    ofFiltered = targets.stream().filter(each -> each.key().deletesFiltered()).toList();
  }

  /** Learns from a source row what the key of a later tombstone stands for. */
  void observe(Row row) {
    if (observing) {
      observing = plain.observe(row);
    }
  }

  Compaction compactionOf(int target) {
    return targets.stream()
        .filter(each -> each.key().place() == target)
        .map(each -> Compaction.of(tracer, each.key(), readsChanges, plain.sourceKeyOf(each)))
        .findAny()
        .orElseThrow();
  }

  KeyTracer tracer() {
    return tracer;
  }

  boolean followFilters() {
    return !ofFiltered.isEmpty();
  }

  boolean readsChanges() {
    return readsChanges;
  }

  boolean isObservant() {
    return plain.isObservant();
  }

  /** The places of the targets that can delete. */
  List<Integer> targets() {
    return targets.stream().map(target -> target.key().place()).toList();
  }

  /** Those of them that go by the keys of the source's records. */
  List<Integer> keepingRecordKeys() {
    return targets.stream()
        .map(KeyFinder::key)
        .filter(TargetKey::isTheRecords)
        .map(TargetKey::place)
        .toList();
  }

  /** Those of them whose keys do not follow from this key of a record. */
  List<Integer> keyedOtherwise(@Nullable Object recordKey) {
    return targets.stream()
        .filter(target -> target.needsMoreThan(recordKey))
        .map(target -> target.key().place())
        .toList();
  }

  /**
   * One that follows a delete event only repeats it, and so is no loss where it says too little.
   */
  void tombstone(Origin origin, RowListener listener) {
    if (!readsChanges) {
      plain.apply(origin, listener);
      return;
    }
    Row row = Row.of(Shape.EMPTY, List.of(), origin);
    List<Deletion> deletions = new ArrayList<>();
    for (KeyFinder target : targets) {
      if (target.key().isTheRecords()) {
        deletions.add(new Deletion(target.key().place(), null));
      } else {
        deletions.addAll(lessSuccessor(target, target.ofRecordKey(origin), origin));
      }
    }
    end(row, deletions, listener);
  }

  /** A step dropped the row, which would have gone on to this stage. */
  void dropped(Row row, int next, RowListener listener) {
    stopsPassing(row, next, ofFiltered, listener);
  }

  /** The row passed every step, and only these targets want it. */
  void routed(Row row, List<Delivery> deliveries, RowListener listener) {
    if (followFilters()) {
      List<KeyFinder> others = new ArrayList<>(ofFiltered);
      deliveries.forEach(to -> others.removeIf(each -> each.key().place() == to.target()));
      stopsPassing(row, Integer.MAX_VALUE, others, listener);
    }
  }

  /** What must not be deleted for a sibling of this row, which goes to these targets. */
  List<Deletion> spared(Row row, int stage, IntPredicate targetPlace) {
    return ofFiltered.stream()
        .filter(target -> targetPlace.test(target.key().place()))
        .flatMap(target -> target.onwards(row, stage).deletions().stream())
        .toList();
  }

  /** The keys under which the targets would hold a row that goes on from this stage. */
  Set<Deletion> keysOf(Row row, int stage) {
    Set<Deletion> keys = new LinkedHashSet<>();
    targets.forEach(target -> keys.addAll(target.onwards(row, stage).deletions()));
    return keys;
  }

  void delete(Row row, ChangeEvent change, RowListener listener) {
    List<Deletion> deletions = new ArrayList<>();
    Row before = targets.isEmpty() ? null : change.before(row.origin());
    for (KeyFinder target : targets) {
      Found found =
          before == null && !target.key().isTheRecords()
              ? target.ofRecordKey(row.origin())
              : target.ofSource(before == null ? row : before);
      if (found.unknown() != null) {
        listener.rejected(row, target.key().reject(found.unknown()));
        return;
      }
      deletions.addAll(lessSuccessor(target, found, row.origin()));
    }
    end(row, deletions, listener);
  }

  void deleteFormerKeys(Row row, ChangeEvent change, RowListener listener) {
    List<Deletion> deletions = new ArrayList<>();
    for (KeyFinder target : targets) {
      Row before = target.key().isTheRecords() ? null : change.before(row.origin());
      if (before != null) {
        Found now = target.ofSource(withUnknowns(row, change));
        if (!(now.unknown() instanceof Unknown.Lacking)) {
          target.ofSource(before).deletions().stream()
              .filter(former -> !now.deletions().contains(former))
              .forEach(deletions::add);
        }
      }
    }
    if (!deletions.isEmpty()) {
      listener.deleted(row, deletions);
    }
  }

  /** The insert that follows may be in another partition, and so may have been written already. */
  private static Set<Deletion> lessSuccessor(KeyFinder target, Found found, Origin origin) {
    String header = target.key().isTheRecords() ? null : origin.header(NEW_KEY);
    if (header == null || !(Json.parse(header) instanceof Map<?, ?> newKey)) {
      return found.deletions();
    }
    Set<Deletion> deletions = new LinkedHashSet<>(found.deletions());
    deletions.removeAll(target.ofRecordKey(new NewKey(origin.row(), newKey)).deletions());
    return deletions;
  }

  private record NewKey(long row, Object key) implements Origin {}

  /** A stand-in does no harm in a column that the flow only drops. */
  @Nullable Reject neededStandIn(Row row, ChangeEvent change) {
    List<Object> needed = new ArrayList<>();
    for (Row made :
        tracer.follow(withUnknowns(row, change), 0, KeyTracer.Absence.NULL, needed::add)) {
      needed.addAll(made.toObject().values());
    }
    for (Object value : needed) {
      if (value instanceof Unknown.Lacking lacking) {
        String column = lacking.columns().iterator().next();
        return new Reject(Reject.SOURCE, column, change.unavailable().getOrDefault(column, ""));
      }
    }
    return null;
  }

  private static Row withUnknowns(Row row, ChangeEvent change) {
    Row copy = row.copy();
    for (String column : change.unavailable().keySet()) {
      copy.set(row.shape().find(column), Unknown.Lacking.of(column));
    }
    return copy;
  }

  /** A row whose key a step rejects was never written, so nothing is left to delete. */
  private static void stopsPassing(Row row, int stage, List<KeyFinder> from, RowListener listener) {
    List<Deletion> deletions = new ArrayList<>();
    for (KeyFinder target : from) {
      Found found = target.onwards(row, stage);
      if (found.unknown() instanceof Unknown.OutOfReach beyond) {
        listener.rejected(row, target.key().reject(beyond));
        return;
      }
      deletions.addAll(found.deletions());
    }
    if (!deletions.isEmpty()) {
      listener.deleted(row, deletions);
    }
  }

  private static void end(Row row, List<Deletion> deletions, RowListener listener) {
    if (deletions.isEmpty()) {
      listener.filtered(row);
    } else {
      listener.deleted(row, deletions);
    }
  }
}
