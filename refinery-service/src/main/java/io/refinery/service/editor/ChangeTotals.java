package io.refinery.service.editor;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.plan.FlowNode;
import io.refinery.engine.plan.Outline;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.ChangeOperator;
import io.refinery.engine.step.Environment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The preview of an aggregate of change events. The sheet above it lacks the events that delete a
 * row or are filtered, so it runs from the sources, with all the steps that lead to it.
 */
record ChangeTotals(String step, Plan plan) {
  /** By node. One below a step that has a problem is left out, and runs as any other does. */
  static Map<FlowNode, ChangeTotals> of(
      Flow flow, Outline outline, List<Sample> samples, Environment environment) {
    Map<FlowNode, ChangeTotals> all = new HashMap<>();
    for (Outline.Part part : outline.parts()) {
      if (part.plan().stages().stream()
          .anyMatch(stage -> stage.action() instanceof ChangeOperator)) {
        List<RowSchema> inputs = samples.stream().map(Sample::rowSchema).toList();
        try {
          all.put(
              part.node(),
              new ChangeTotals(
                  part.id(), Plan.compileUpTo(flow, List.of(part.id()), inputs, environment)));
        } catch (Refusal above) {
          // The outline has that problem.
        }
      }
    }
    return all;
  }

  List<Line> linesOf(List<Sample> samples) {
    List<List<Row>> events =
        samples.stream()
            .map(
                sample ->
                    sample.lines().stream()
                        .map(Line::row)
                        .filter(row -> row.fields() instanceof ChangeEvent)
                        .toList())
            .toList();
    return StepRun.of(plan, events, List.of(), Long.MAX_VALUE).stream()
        .filter(this::isOwn)
        .toList();
  }

  /** Whether the line is of the aggregate, and not of a step above. */
  boolean isOwn(Line line) {
    return line.kept() || (line.reject() != null && line.reject().step().equals(step));
  }
}
