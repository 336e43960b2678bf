package io.refinery.service.trace;

import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.stream.state.StateMigration;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What is known of when a task took a record: versions and times, each with both ends included.
 *
 * @param before the task's counts before it, and {@code after} those once it had ended
 */
record Period(
    int firstVersion,
    int lastVersion,
    long from,
    long to,
    @Nullable StoredPosition before,
    @Nullable StoredPosition after) {

  /** From the start of this one until now. */
  Period onwards(int latestVersion, long now) {
    return new Period(firstVersion, latestVersion, from, now, null, null);
  }

  boolean includes(int version) {
    return version >= firstVersion && version <= lastVersion;
  }

  boolean mayHaveWritten() {
    return rose(position -> position.getOut() + position.getUnwritten());
  }

  boolean mayHaveFiltered() {
    return rose(StoredPosition::getFiltered);
  }

  /** Nothing was counted by step before the migration. */
  boolean mayHaveFilteredAt(String step) {
    return before == null
        || StateMigration.isDue(before)
        || rose(position -> position.getFilteredByStep().getOrDefault(step, 0L));
  }

  private boolean rose(ToLongFunction<StoredPosition> count) {
    return before == null || after == null || count.applyAsLong(after) > count.applyAsLong(before);
  }
}
