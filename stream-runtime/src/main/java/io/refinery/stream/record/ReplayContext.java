package io.refinery.stream.record;

import io.refinery.contracts.stored.stream.StoredChange;
import io.refinery.contracts.stored.stream.StoredTrail;
import io.refinery.contracts.stored.stream.StoredVisit;
import io.refinery.engine.plan.Branch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a replay needs to know of a row's way so far. A record that is rejected after a keyed step
 * has already changed that step's state. So it remembers the state that it found there, and when it
 * is replayed it meets that state again: it is not its own duplicate, nor added to a total twice.
 *
 * @param replay the id of the order that replays the record, or null on its first way
 * @param datasets the oldest versions that the replay may use
 * @param corrected whether the value is a JSON object written by hand, whatever the source's format
 * @param branch tells the row from the other rows of its record in the same branch of the flow
 * @param change where the record stands in its database, if it is a change event
 * @param taken the branch of the flow that the row is in
 * @param repeated the branches of the flow that a replay is held to; with none, it takes all
 */
public record ReplayContext(
    @Nullable String replay,
    Map<String, Integer> datasets,
    boolean corrected,
    String branch,
    List<StoredVisit> visits,
    @Nullable StoredChange change,
    Branch taken,
    List<Branch> repeated) {
  public static final ReplayContext NONE =
      new ReplayContext(null, Map.of(), false, "", List.of(), null, Branch.WHOLE, List.of());

  /** That of a refined row, which stands in the place of its record. */
  public static final ReplayContext OF_REFINED_ROW = NONE.correctedAs(true);

  private static final int LARGEST_STATE = 16 * 1024;
  private static final int VISIT_OVERHEAD = 16;

  public ReplayContext with(StoredChange event) {
    return new ReplayContext(replay, datasets, corrected, branch, visits, event, taken, repeated);
  }

  /** That of a copy in one branch of the flow, with the visits that were its own. */
  public ReplayContext in(Branch own, List<StoredVisit> ownVisits) {
    return new ReplayContext(replay, datasets, corrected, branch, ownVisits, change, own, repeated);
  }

  public ReplayContext correctedAs(boolean object) {
    return new ReplayContext(null, Map.of(), object, "", visits, null, Branch.WHOLE, repeated);
  }

  public ReplayContext replayedBy(String order, Map<String, Integer> needed) {
    return new ReplayContext(order, needed, corrected, "", visits, null, Branch.WHOLE, repeated);
  }

  public boolean isReplay() {
    return replay != null;
  }

  /** The row's earlier visit to this key of a keyed step, if it is being replayed and had one. */
  public @Nullable StoredVisit recall(byte[] key) {
    if (replay == null) {
      return null;
    }
    ByteBuffer wanted = ByteBuffer.wrap(key);
    return visits.stream().filter(visit -> visit.getKey().equals(wanted)).findFirst().orElse(null);
  }

  public ReplayContext after(byte[] key, byte @Nullable [] found) {
    boolean known = found == null || found.length <= LARGEST_STATE;
    List<StoredVisit> more = new ArrayList<>(visits);
    more.add(
        new StoredVisit(
            ByteBuffer.wrap(key),
            branch,
            known,
            known ? Buffers.of(found) : null,
            taken.skipped()));
    return in(taken, more);
  }

  /** The replay context of one of several rows, without the visits of the others. */
  public ReplayContext ofRow(int index) {
    String own = branch + index + ".";
    List<StoredVisit> mine =
        visits.stream()
            .filter(visit -> own.startsWith(visit.getBranch()) || visit.getBranch().startsWith(own))
            .toList();
    return new ReplayContext(replay, datasets, corrected, own, mine, change, taken, repeated);
  }

  /** The replay context that an open reject keeps for its whole record. */
  public ReplayContext atRest(Collection<StoredVisit> ofAllRows, List<Branch> rejecting) {
    return new ReplayContext(
        null, Map.of(), corrected, "", List.copyOf(ofAllRows), null, Branch.WHOLE, rejecting);
  }

  public long size() {
    long size = sizeOf(taken.skipped());
    for (Branch each : repeated) {
      size += sizeOf(each.skipped());
    }
    for (StoredVisit visit : visits) {
      size += sizeOf(visit);
    }
    return size;
  }

  public static long sizeOf(StoredVisit visit) {
    int state = visit.getState() == null ? 0 : visit.getState().remaining();
    return sizeOf(visit.getSkipped())
        + VISIT_OVERHEAD
        + visit.getKey().remaining()
        + visit.getBranch().length()
        + state;
  }

  public static long sizeOf(List<String> edges) {
    long size = 0;
    for (String edge : edges) {
      size += 2 + 3L * edge.length();
    }
    return size;
  }

  @Nullable StoredTrail stored() {
    return equals(NONE)
        ? null
        : new StoredTrail(
            replay,
            datasets,
            corrected,
            branch,
            visits,
            change,
            taken.skipped(),
            repeated.stream().map(Branch::skipped).toList());
  }

  static ReplayContext of(@Nullable StoredTrail stored) {
    return stored == null
        ? NONE
        : new ReplayContext(
            stored.getReplay(),
            stored.getDatasets(),
            stored.getCorrected(),
            stored.getBranch(),
            stored.getVisits(),
            stored.getChange(),
            new Branch(List.copyOf(stored.getSkipped())),
            stored.getRepeated().stream()
                .map(skipped -> new Branch(List.copyOf(skipped)))
                .toList());
  }
}
