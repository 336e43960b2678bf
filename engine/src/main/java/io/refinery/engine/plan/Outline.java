package io.refinery.engine.plan;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import java.util.List;

/**
 * A flow checked for an editor, which shows the data after each step. Unlike a {@link Plan} it is
 * never refused: a step with a problem is left out, and the others are checked without it.
 *
 * @param parts what the source declares, then each of the flow's steps
 */
public record Outline(List<Part> parts, List<Problem> problems, List<Problem> notes) {

  /** One step as a plan of its own, whose heading is that of the flow at this point. */
  public record Part(String id, Plan plan) {}

  public static Outline of(Flow flow, RowSchema input, Environment environment) {
    return new Planner(flow, input, environment).outline();
  }
}
