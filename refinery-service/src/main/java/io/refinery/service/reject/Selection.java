package io.refinery.service.reject;

import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.service.stream.ledger.SourceRecord;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which rejects are meant: those that meet every condition that is given.
 *
 * @param reason a part of the reason
 */
public record Selection(
    @Nullable String step,
    @Nullable String column,
    @Nullable String reason,
    Set<String> values,
    Set<String> origins) {
  public static final Selection ALL = new Selection(null, null, null, Set.of(), Set.of());

  boolean includes(StoredReject reject) {
    StoredReason why = reject.getWhy();
    return (step == null || step.equals(why.getStep()))
        && (column == null || column.equalsIgnoreCase(why.getColumn()))
        && (reason == null || why.getReason().contains(reason))
        && (values.isEmpty() || (why.getValue() != null && values.contains(why.getValue())))
        && (origins.isEmpty() || origins.contains(SourceRecord.of(reject.getSource()).origin()));
  }
}
