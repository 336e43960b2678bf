package io.refinery.service.reject;

import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.stream.record.SourceRecord;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which rejects are meant: those that meet every condition that is given.
 *
 * @param reason a part of the reason
 * @param groups the ids of groups
 * @param asOf the moment of a list of groups; rejects that came or changed since are left out
 */
public record Selection(
    @Nullable String step,
    @Nullable String column,
    @Nullable String reason,
    Set<String> values,
    Set<String> origins,
    Set<String> groups,
    @Nullable String asOf,
    @Nullable String source) {
  public static final Selection ALL = new Selection(null, null, null, Set.of(), Set.of());

  public Selection(
      @Nullable String step,
      @Nullable String column,
      @Nullable String reason,
      Set<String> values,
      Set<String> origins) {
    this(step, column, reason, values, origins, Set.of(), null, null);
  }

  /** The records that these groups had in a list. */
  public static Selection shown(Set<String> groups, String asOf) {
    return new Selection(null, null, null, Set.of(), Set.of(), groups, asOf, null);
  }

  Selection ofSource(String name) {
    return new Selection(step, column, reason, values, origins, groups, asOf, name);
  }

  /** Whether nothing but the moment chooses among the rejects. */
  public boolean isUnchosen() {
    return new Selection(step, column, reason, values, origins, groups, null, source).equals(ALL);
  }

  boolean includes(StoredReject reject) {
    StoredReason why = reject.getWhy();
    return (step == null || step.equals(why.getStep()))
        && (source == null || source.equals(reject.getSource().getSourceName()))
        && (column == null || column.equalsIgnoreCase(why.getColumn()))
        && (reason == null || why.getReason().contains(reason))
        && (values.isEmpty() || (why.getValue() != null && values.contains(why.getValue())))
        && (origins.isEmpty() || origins.contains(SourceRecord.of(reject.getSource()).origin()))
        && (groups.isEmpty() || groups.contains(Grouping.idOf(reject)));
  }
}
