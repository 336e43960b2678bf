package io.refinery.service.reject;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.report.Finding;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.step.MadeRow;
import java.util.List;
import java.util.function.Predicate;

/** What a user should know before a replay. */
final class ReplayWarnings {
  private ReplayWarnings() {}

  /** One for each target that would keep the old row of a corrected window beside the new. */
  static List<Finding> ofWindows(Flow flow, Plan plan, Predicate<String> isCompacted) {
    if (plan.stages().stream().noneMatch(stage -> stage.makes(MadeRow.Kind.WINDOW))) {
      return List.of();
    }
    return flow.targets().stream()
        .filter(
            target -> target.mode() != Target.Mode.UPSERT && target.mode() != Target.Mode.UPDATE)
        .filter(target -> target.topic() == null || !isCompacted.test(target.topic()))
        .map(
            target ->
                Finding.of(
                    "a late row has its window written again, corrected, and %s appends: it gets a second row for that window%s"
                        .formatted(
                            target.name(),
                            target.table() == null && target.file() == null
                                ? ", with the header refinery.revision"
                                : "")))
        .toList();
  }
}
