package io.refinery.engine.plan;

import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.List;

/**
 * A step's {@code if}: a stage before the step's own, so that the condition is worked out once,
 * whatever those do to its columns. A row that it does not keep skips them, and goes on.
 *
 * @param stages how many of the stages that follow are skipped where it is not true
 */
record ConditionStage(Term condition, int stages) implements RowAction {

  @Override
  public Outcome apply(Row row) {
    Object truth = condition.evaluate(row);
    if (truth instanceof Failure failure) {
      return new Outcome.Rejected(null, "its if: " + failure.reason());
    }
    return Outcome.keepIf(truth instanceof Boolean met && met);
  }

  /** The condition and what it guards as one action, for a step whose parts run as one. */
  RowAction around(List<RowAction> guarded) {
    return row -> {
      Outcome outcome = apply(row);
      if (outcome != Outcome.KEEP) {
        return outcome == Outcome.DROP ? Outcome.KEEP : outcome;
      }
      return through(guarded, row);
    };
  }

  private static Outcome through(List<RowAction> actions, Row row) {
    Outcome outcome = actions.isEmpty() ? Outcome.KEEP : actions.get(0).apply(row);
    if (actions.size() <= 1 || outcome == Outcome.DROP || outcome instanceof Outcome.Rejected) {
      return outcome;
    }
    List<Row> made = new ArrayList<>();
    for (Row each : outcome instanceof Outcome.Rows many ? many.rows() : List.of(row)) {
      Outcome rest = through(actions.subList(1, actions.size()), each);
      if (rest instanceof Outcome.Rejected) {
        return rest;
      } else if (rest != Outcome.DROP) {
        made.addAll(rest instanceof Outcome.Rows many ? many.rows() : List.of(each));
      }
    }
    return new Outcome.Rows(made);
  }
}
