package io.refinery.stream.record;

import io.refinery.contracts.stored.stream.StoredChange;
import io.refinery.contracts.stored.stream.StoredTrail;
import io.refinery.contracts.stored.stream.StoredVisit;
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
 * @param branch tells the row from the other rows of its record
 * @param change where the record stands in its database, if it is a change event
 */
public record ReplayContext(
    @Nullable String replay,
    Map<String, Integer> datasets,
    boolean corrected,
    String branch,
    List<StoredVisit> visits,
    @Nullable StoredChange change) {
  public static final ReplayContext NONE = new ReplayContext(null, Map.of(), false, "", List.of());

  private static final int LARGEST_STATE = 16 * 1024;
  private static final int VISIT_OVERHEAD = 16;

  public ReplayContext(
      @Nullable String replay,
      Map<String, Integer> datasets,
      boolean corrected,
      String branch,
      List<StoredVisit> visits) {
    this(replay, datasets, corrected, branch, visits, null);
  }

  public ReplayContext with(StoredChange event) {
    return new ReplayContext(replay, datasets, corrected, branch, visits, event);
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
        new StoredVisit(ByteBuffer.wrap(key), branch, known, known ? Buffers.of(found) : null));
    return new ReplayContext(replay, datasets, corrected, branch, more, change);
  }

  /** The trail of one of several rows, without the visits of the others. */
  public ReplayContext ofRow(int index) {
    String own = branch + index + ".";
    List<StoredVisit> mine =
        visits.stream()
            .filter(visit -> own.startsWith(visit.getBranch()) || visit.getBranch().startsWith(own))
            .toList();
    return new ReplayContext(replay, datasets, corrected, own, mine, change);
  }

  /** The trail that an open reject keeps for its whole record. */
  public ReplayContext atRest(Collection<StoredVisit> ofAllRows) {
    return new ReplayContext(null, Map.of(), corrected, "", List.copyOf(ofAllRows));
  }

  public long size() {
    return visits.stream().mapToLong(ReplayContext::sizeOf).sum();
  }

  public static long sizeOf(StoredVisit visit) {
    int state = visit.getState() == null ? 0 : visit.getState().remaining();
    return (long) VISIT_OVERHEAD + visit.getKey().remaining() + visit.getBranch().length() + state;
  }

  @Nullable StoredTrail stored() {
    return equals(NONE)
        ? null
        : new StoredTrail(replay, datasets, corrected, branch, visits, change);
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
            stored.getChange());
  }
}
