package io.refinery.engine.plan;

import io.refinery.contracts.document.Node;
import io.refinery.engine.step.Action;

/**
 * A compiled step in its place.
 *
 * @param index its place in {@link Plan#stages}
 * @param id the step's id
 * @param failsRun whether a row that it rejects stops the flow: {@code on_error: fail}
 * @param step the step as it was written
 */
public record Stage(int index, String id, Action action, boolean failsRun, Node.Mapping step) {
  Stage at(int place) {
    return new Stage(place, id, action, failsRun, step);
  }
}
