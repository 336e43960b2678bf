package io.refinery.service.reject;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.RejectGroups;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Counts rejects that have the same source, step, column, reason and value. */
final class Grouping {
  private static final int ID_BYTES = 12;

  private final Map<Group, Long> counts = new LinkedHashMap<>();
  private long records;
  private long ungrouped;

  /** A flow's lone source is not named. */
  private record Group(@Nullable String source, StoredReason why) {
    static Group of(StoredReject reject) {
      String source = reject.getSource().getSourceName();
      return new Group(source.equals(Flow.LONE_SOURCE) ? null : source, reject.getWhy());
    }

    String id() {
      String parts =
          Json.write(Arrays.asList(why.getStep(), why.getColumn(), why.getReason(), why.getValue()))
              + Objects.toString(source, "");
      byte[] digest = Keys.sha256().digest(parts.getBytes(UTF_8));
      return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(digest, ID_BYTES));
    }
  }

  /** A short name for a reject's group, since reasons and values are too long for an address. */
  static String idOf(StoredReject reject) {
    return Group.of(reject).id();
  }

  void add(StoredReject reject) {
    Group group = Group.of(reject);
    records++;
    if (counts.size() < Limits.REJECT_GROUPS || counts.containsKey(group)) {
      counts.merge(group, 1L, Long::sum);
    } else {
      ungrouped++;
    }
  }

  RejectGroups report(String asOf) {
    List<RejectGroups.RejectGroup> groups = new ArrayList<>();
    counts.forEach(
        (group, count) -> {
          StoredReason why = group.why;
          groups.add(
              new RejectGroups.RejectGroup(
                  group.id(),
                  group.source,
                  why.getStep(),
                  why.getColumn(),
                  why.getReason(),
                  why.getValue(),
                  count));
        });
    groups.sort(Comparator.comparingLong(RejectGroups.RejectGroup::count).reversed());
    return new RejectGroups(records, groups, ungrouped, asOf);
  }
}
