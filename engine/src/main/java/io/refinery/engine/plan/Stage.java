package io.refinery.engine.plan;

import io.refinery.contracts.document.Node;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.Operator;

/**
 * A compiled step in its place.
 *
 * @param index its place in {@link Plan#stages}
 * @param id the step's id
 * @param failsRun whether a row that it rejects stops the flow: {@code on_error: fail}
 * @param step the step as it was written
 */
public record Stage(int index, String id, Action action, boolean failsRun, Node.Mapping step) {
  /** Whether it is an operator whose rows are of this kind. */
  public boolean makes(MadeRow.Kind kind) {
    return action instanceof Operator operator && operator.makes() == kind;
  }

  Stage at(int place) {
    return new Stage(place, id, action, failsRun, step);
  }
}
