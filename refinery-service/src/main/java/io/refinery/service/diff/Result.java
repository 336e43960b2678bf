package io.refinery.service.diff;

import io.refinery.engine.plan.Reject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one version makes of one record. */
final class Result {
  /**
   * @param row as JSON, or null for a deletion
   * @param targets where it goes, and under which keys, as JSON
   */
  record Written(@Nullable String row, String targets) {}

  enum Ending {
    OUT,
    FILTERED,
    REJECTED
  }

  final List<Written> rows = new ArrayList<>(1);
  @Nullable Reject reject;
  boolean aggregated;

  /** As the flow's status would count it. */
  Ending ending() {
    if (reject != null) {
      return Ending.REJECTED;
    }
    return aggregated || !rows.isEmpty() ? Ending.OUT : Ending.FILTERED;
  }
}
