package io.refinery.stream.operator;

import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.step.WindowAction;
import io.refinery.stream.version.ReadyVersion;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * What a corrected window means for the targets that hold one row for each key.
 *
 * @param replaced the keys of the sessions that it has grown out of
 * @param overtaken the targets in which a later window of its group stands under the same key
 */
record WindowCorrection(List<Deletion> replaced, Set<Integer> overtaken) {
  static final WindowCorrection NONE = new WindowCorrection(List.of(), Set.of());

  static WindowCorrection of(WindowAction.Result window, Stage stage, ReadyVersion ready) {
    WindowAction.Revision revision = window.revision();
    if (revision == null) {
      return NONE;
    }
    Plan plan = ready.plan();
    Set<Deletion> own = plan.keysAfter(window.row(), stage);
    Set<Deletion> ofNext =
        revision.inNext() == null ? Set.of() : plan.keysAfter(revision.inNext(), stage);
    return new WindowCorrection(
        revision.replaced().stream()
            .flatMap(row -> plan.keysAfter(row, stage).stream())
            .filter(key -> key.key() != null && !own.contains(key))
            .distinct()
            .toList(),
        own.stream()
            .filter(key -> ofNext.contains(key) && ready.replacesByKey(key.target()))
            .map(Deletion::target)
            .collect(Collectors.toSet()));
  }

  /** Those of a row's deliveries or deletions that are left to make. */
  <T> List<T> due(List<T> all, ToIntFunction<T> target) {
    return overtaken.isEmpty()
        ? all
        : all.stream().filter(each -> !overtaken.contains(target.applyAsInt(each))).toList();
  }
}
