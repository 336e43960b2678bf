package io.refinery.stream.state;

import io.refinery.stream.record.OutputRecord;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.ToLongFunction;

/**
 * Brings the digests of a reject's written rows up to date. Release 0.1 left the topics out of
 * them. {@link StateMigration} cannot add those, as the rows themselves were not kept, so each is
 * converted when a replay makes its row again.
 */
public final class DigestMigration {
  private DigestMigration() {}

  /** The stored digests, with today's in place of each that release 0.1 gave one of these rows. */
  public static List<Long> convert(
      List<Long> stored, List<List<OutputRecord>> rows, ToLongFunction<List<OutputRecord>> digest) {
    if (stored.isEmpty()) {
      return stored;
    }
    Map<Long, Queue<List<OutputRecord>>> released = new HashMap<>();
    for (List<OutputRecord> row : rows) {
      long old = digest.applyAsLong(row.stream().map(DigestMigration::withoutTopic).toList());
      released.computeIfAbsent(old, first -> new ArrayDeque<>()).add(row);
    }
    return stored.stream()
        .map(
            each -> {
              Queue<List<OutputRecord>> alike = released.get(each);
              return alike == null || alike.isEmpty() ? each : digest.applyAsLong(alike.remove());
            })
        .toList();
  }

  private static OutputRecord withoutTopic(OutputRecord output) {
    return new OutputRecord("", null, output.key(), output.value(), List.of());
  }
}
