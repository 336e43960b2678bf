package io.refinery.stream.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.stored.stream.StoredBranches;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredRows;
import io.refinery.contracts.stored.stream.StoredVisit;
import io.refinery.engine.plan.Branch;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.ReplayContext;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/**
 * What is remembered of one record's rows, within bounds that let it fit beside the record. A
 * replay repeats the branches of the flow that rejected one, and passes over what they did write.
 */
final class EndedRows {
  static final long NOT_WRITTEN = 0;

  private static final int NOTES_BYTES = 512 * 1024;

  /** Of a row that may be in any branch. */
  private static final int ANY = -1;

  private final long row;
  private final List<Long> digests = new ArrayList<>();
  private final Set<StoredVisit> visits = new LinkedHashSet<>();
  private final Map<Branch, Integer> branches = new LinkedHashMap<>();
  private final List<Integer> branchOfRows = new ArrayList<>();
  private final Set<Integer> rejecting = new TreeSet<>();
  private long notesBytes;
  private boolean whole = true;

  EndedRows(long row) {
    this.row = row;
  }

  EndedRows(StoredRows saved) {
    row = saved.getRow();
    digests.addAll(saved.getDigests());
    addVisits(saved.getVisits());
    StoredBranches placed = requireNonNull(saved.getBranches());
    placed.getBranches().forEach(skipped -> placeOf(new Branch(List.copyOf(skipped))));
    branchOfRows.addAll(placed.getOfRows());
    rejecting.addAll(placed.getRejecting());
    whole = saved.getWhole();
  }

  /** Tells one row's output from another's, and is never {@link #NOT_WRITTEN}. */
  static long digest(List<OutputRecord> row) {
    Checksum high = new CRC32C();
    Checksum low = new CRC32();
    for (OutputRecord output : row) {
      byte[] content = output.value() == null ? output.key() : output.value();
      if (content != null) {
        high.update(content);
        low.update(content);
      }
      high.update(output.topic().getBytes(UTF_8));
    }
    return high.getValue() << Integer.SIZE | low.getValue() | 1;
  }

  long row() {
    return row;
  }

  /** The digest is that under which the row was written, now or before. */
  void add(InFlightRow ended, long digest) {
    ReplayContext way = ended.source().replayContext();
    int branch = placeOf(way.taken());
    add(digest, branch);
    if (digest == NOT_WRITTEN && ended.result() instanceof RowResult.Rejected) {
      rejecting.add(branch);
    }
    addVisits(way.visits());
  }

  void addUnplaced(long digest) {
    add(digest, ANY);
  }

  void addVisits(List<StoredVisit> more) {
    for (StoredVisit visit : more) {
      if (whole && visits.add(visit)) {
        note(ReplayContext.sizeOf(visit));
      }
    }
  }

  StoredReject.Builder addedTo(StoredReject reject) {
    List<Branch> all = List.copyOf(branches.keySet());
    SourceRecord source = SourceRecord.of(reject.getSource());
    List<Branch> repeated = whole ? rejecting.stream().map(all::get).toList() : List.of();
    List<Boolean> isRepeated =
        all.stream()
            .map(
                own ->
                    repeated.stream()
                        .anyMatch(each -> new HashSet<>(own.skipped()).containsAll(each.skipped())))
            .toList();
    List<Long> again = new ArrayList<>();
    boolean otherWrote = reject.getOtherBranchWrote();
    for (int i = 0; i < digests.size(); i++) {
      if (!whole || branchOfRows.get(i) == ANY || isRepeated.get(branchOfRows.get(i))) {
        again.add(digests.get(i));
      } else {
        otherWrote |= digests.get(i) != NOT_WRITTEN;
      }
    }
    ReplayContext atRest =
        source.replayContext().atRest(visits, within(source.replayContext().repeated(), repeated));
    return StoredReject.newBuilder(reject)
        .setSource(source.with(atRest).stored())
        .setRows(again)
        .setOtherBranchWrote(otherWrote)
        .setReplayable(whole);
  }

  /** A replay that is rejected above a fork must not open the branches that had ended before it. */
  private static List<Branch> within(List<Branch> open, List<Branch> rejecting) {
    if (open.isEmpty()) {
      return rejecting.contains(Branch.WHOLE) ? List.of() : rejecting;
    }
    return open.stream()
        .flatMap(
            before ->
                rejecting.stream()
                    .map(
                        now ->
                            new Branch(
                                Stream.concat(before.skipped().stream(), now.skipped().stream())
                                    .distinct()
                                    .sorted()
                                    .toList())))
        .distinct()
        .toList();
  }

  StoredRows stored() {
    return new StoredRows(
        row,
        digests,
        List.copyOf(visits),
        whole,
        new StoredBranches(
            branches.keySet().stream().map(Branch::skipped).toList(),
            branchOfRows,
            List.copyOf(rejecting)));
  }

  private void add(long digest, int branch) {
    whole &= digests.size() < Limits.ROWS_FROM_ONE;
    if (whole) {
      digests.add(digest);
      branchOfRows.add(branch);
    }
  }

  private int placeOf(Branch branch) {
    if (whole && branches.putIfAbsent(branch, branches.size()) == null) {
      note(ReplayContext.sizeOf(branch.skipped()));
    }
    return branches.getOrDefault(branch, ANY);
  }

  private void note(long bytes) {
    notesBytes += bytes;
    whole = notesBytes <= NOTES_BYTES;
  }
}
