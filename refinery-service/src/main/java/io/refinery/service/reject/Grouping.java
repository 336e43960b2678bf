package io.refinery.service.reject;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.RejectGroups;
import io.refinery.contracts.stored.stream.StoredReason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts rejects that have the same step, column, reason and value. */
final class Grouping {
  private final Map<StoredReason, Long> counts = new LinkedHashMap<>();
  private long records;
  private long ungrouped;

  void add(StoredReason why) {
    records++;
    if (counts.size() < Limits.REJECT_GROUPS || counts.containsKey(why)) {
      counts.merge(why, 1L, Long::sum);
    } else {
      ungrouped++;
    }
  }

  RejectGroups report() {
    List<RejectGroups.RejectGroup> groups = new ArrayList<>();
    counts.forEach(
        (why, count) ->
            groups.add(
                new RejectGroups.RejectGroup(
                    why.getStep(), why.getColumn(), why.getReason(), why.getValue(), count)));
    groups.sort(Comparator.comparingLong(RejectGroups.RejectGroup::count).reversed());
    return new RejectGroups(records, groups, ungrouped);
  }
}
