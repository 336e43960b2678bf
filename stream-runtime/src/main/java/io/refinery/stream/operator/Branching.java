package io.refinery.stream.operator;

import io.refinery.contracts.stored.stream.StoredVisit;
import io.refinery.engine.plan.Branch;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Repeat;
import io.refinery.engine.row.Row;
import io.refinery.stream.record.ReplayContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which branch of a flow each row of one run has ended in, and how many crossed each edge. */
final class Branching {
  private final Plan plan;
  private final @Nullable Repeat repeat;
  private final long @Nullable [] edgeCounts;

  /** By the place of its result. One that is of no row is not here. */
  private final List<@Nullable Ending> endings = new ArrayList<>(2);

  private final Map<Branch, Integer> rowsInBranch = new HashMap<>(4);

  private record Ending(Row row, Branch branch, int number) {}

  Branching(Plan plan, ReplayContext way, int edges) {
    this.plan = plan;
    repeat = way.repeated().isEmpty() ? null : plan.repeat(way.repeated());
    edgeCounts = edges == 0 ? null : new long[edges];
  }

  @Nullable Repeat repeat() {
    return repeat;
  }

  long @Nullable [] edgeCounts() {
    return edgeCounts;
  }

  void ended(int result, Row row) {
    Branch branch = plan.branchOf(row);
    while (endings.size() < result) {
      endings.add(null);
    }
    endings.add(new Ending(row, branch, rowsInBranch.merge(branch, 1, Integer::sum) - 1));
  }

  /** The record has turned out unreadable, so none of its rows counts. */
  void clear() {
    endings.clear();
    if (edgeCounts != null) {
      Arrays.fill(edgeCounts, 0);
    }
  }

  /**
   * The way of one row, given that of the run. Rows are numbered within their branch, so that they
   * find their visits in a replay that leaves other branches out.
   */
  ReplayContext contextOf(int result, ReplayContext ofRun, boolean goesOn) {
    Ending ending = result < endings.size() ? endings.get(result) : null;
    if (ending == null) {
      return ofRun;
    }
    List<StoredVisit> visits = ofRun.visits();
    if (ofRun.isReplay()) {
      visits =
          visits.stream()
              .filter(
                  visit ->
                      plan.repeat(List.of(new Branch(visit.getSkipped()))).includes(ending.row))
              .toList();
    }
    ReplayContext own = ofRun.in(ending.branch, visits);
    return goesOn && rowsInBranch.getOrDefault(ending.branch, 1) > 1
        ? own.ofRow(ending.number)
        : own;
  }
}
