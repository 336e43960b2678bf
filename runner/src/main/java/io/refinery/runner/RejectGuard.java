package io.refinery.runner;

import io.refinery.contracts.job.MaxRejected;
import io.refinery.contracts.report.Counts;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a run whose input has gone wrong from putting next to nothing in place of good rows.
 *
 * @param limit the user's own, which holds whether or not anything is replaced
 * @param setting how the user gives that, for the message
 */
record RejectGuard(@Nullable MaxRejected limit, String setting) {
  /**
   * Why the run must not commit, or null if it may. An aggregate's rows are in no count of records,
   * so they are weighed apart.
   *
   * @param replaced names the targets whose rows would go; it is asked only if that matters
   */
  @Nullable String objection(Counts records, Counts totals, Supplier<List<String>> replaced) {
    for (Counts counts : List.of(records, totals)) {
      if (limit != null && !limit.allows(counts.rejected(), counts.in())) {
        return "%s, and %s allows %s; nothing was written"
            .formatted(describe(counts), setting, limit);
      }
      boolean most =
          counts.rejected() * 2 > counts.in() || (counts.out() == 0 && counts.rejected() > 0);
      List<String> targets = limit == null && most ? replaced.get() : List.of();
      if (!targets.isEmpty()) {
        return "%s, so nothing was written, and %s keeps its rows; to replace them all the same, set %s to 100%%"
            .formatted(describe(counts), String.join(", ", targets), setting);
      }
    }
    return null;
  }

  private static String describe(Counts counts) {
    return String.format(
        Locale.ROOT, "the run rejected %,d of %,d rows", counts.rejected(), counts.in());
  }
}
