package io.refinery.runner;

import io.refinery.engine.plan.Branch;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The branch that rejected each of one source's records in a rejects file. */
final class RejectedBranches {
  /** By the first row of each run of rows that have the same. */
  private final NavigableMap<Long, Branch> runs = new TreeMap<>();

  private final Map<Branch, Branch> known = new HashMap<>();
  private long rows;

  /** Takes the branch of the next record. */
  void add(Branch branch) {
    rows++;
    if (runs.isEmpty() || !runs.lastEntry().getValue().equals(branch)) {
      runs.put(rows, known.computeIfAbsent(branch, first -> first));
    }
  }

  Branch of(long row) {
    Map.Entry<Long, Branch> run = runs.floorEntry(row);
    return run == null ? Branch.WHOLE : run.getValue();
  }

  Set<Branch> distinct() {
    return known.isEmpty() ? Set.of(Branch.WHOLE) : known.keySet();
  }

  boolean areWhole() {
    return distinct().equals(Set.of(Branch.WHOLE));
  }
}
