package io.refinery.stream.operator;

import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.step.MadeRow;
import io.refinery.stream.version.ReadyVersion;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * What a row that stands in place of earlier ones means for the targets that hold one row for each
 * key.
 *
 * @param replaced the keys of those rows, other than its own
 * @param overtaken the targets in which a later window of its group stands under the same key
 */
record Correction(List<Deletion> replaced, Set<Integer> overtaken) {
  static final Correction NONE = new Correction(List.of(), Set.of());

  static Correction of(MadeRow made, Stage stage, ReadyVersion ready) {
    MadeRow.Revision revision = made.revision();
    if (revision == null) {
      return NONE;
    }
    Plan plan = ready.plan();
    Set<Deletion> own = plan.keysAfter(made.row(), stage);

    Set<Deletion> ofNext =
        revision.inNext() == null ? Set.of() : plan.keysAfter(revision.inNext(), stage);
    return new Correction(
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
