package io.refinery.service.reject;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.RejectGroups;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts rejects that have the same step, column, reason and value. */
final class Grouping {
  private static final int ID_BYTES = 12;

  private final Map<StoredReason, Long> counts = new LinkedHashMap<>();
  private long records;
  private long ungrouped;

  /** A short name for a group, since reasons and values are too long for an address. */
  static String idOf(StoredReason why) {
    String parts =
        Json.write(Arrays.asList(why.getStep(), why.getColumn(), why.getReason(), why.getValue()));
    byte[] digest = Keys.sha256().digest(parts.getBytes(UTF_8));
    return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(digest, ID_BYTES));
  }

  void add(StoredReason why) {
    records++;
    if (counts.size() < Limits.REJECT_GROUPS || counts.containsKey(why)) {
      counts.merge(why, 1L, Long::sum);
    } else {
      ungrouped++;
    }
  }

  RejectGroups report(String asOf) {
    List<RejectGroups.RejectGroup> groups = new ArrayList<>();
    counts.forEach(
        (why, count) ->
            groups.add(
                new RejectGroups.RejectGroup(
                    idOf(why),
                    why.getStep(),
                    why.getColumn(),
                    why.getReason(),
                    why.getValue(),
                    count)));
    groups.sort(Comparator.comparingLong(RejectGroups.RejectGroup::count).reversed());
    return new RejectGroups(records, groups, ungrouped, asOf);
  }
}
