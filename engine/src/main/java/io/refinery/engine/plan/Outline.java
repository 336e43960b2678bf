package io.refinery.engine.plan;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A flow checked for an editor, which shows the data at each node. Unlike a {@link Plan} it is
 * never refused: a step with a problem is left out, and the others are checked without it.
 *
 * @param parts what each source declares, then the steps, each after all that it reads
 */
public record Outline(
    FlowGraph graph,
    List<Part> parts,
    List<Part> targets,
    List<Problem> problems,
    List<Problem> notes) {

  /**
   * One node as a plan of its own, whose columns are those that leave the node. The rows of each of
   * its inputs are given to {@link BoundedRun#add(Row, int)} with that input's place in the list.
   * They are delivered to the target 0, or to the place of their route.
   */
  public record Part(FlowNode node, List<FlowEdge> inputs, Plan plan) {
    public String id() {
      return node.id();
    }
  }

  public static Outline of(Flow flow, List<RowSchema> inputs, Environment environment) {
    return Planner.outline(flow, inputs, environment);
  }

  /** The same, where all of the flow's sources have these columns. */
  public static Outline of(Flow flow, RowSchema input, Environment environment) {
    return of(flow, Collections.nCopies(flow.sources().size(), input), environment);
  }

  static Outline of(CompiledFlow flow, List<Problem> problems) {
    FlowGraph graph = flow.graph();
    Forks forks = new Forks(graph);
    List<Part> parts = new ArrayList<>();
    List<Part> targets = new ArrayList<>();
    for (FlowNode node : graph.nodes()) {
      (node.kind() == FlowNode.Kind.TARGET ? targets : parts)
          .add(new Part(node, graph.inputsOf(node), Plan.ofPart(flow, node, forks)));
    }
    return new Outline(
        graph,
        parts,
        targets,
        new ArrayList<>(problems),
        new ArrayList<>(parts.get(0).plan().notes()));
  }

  public @Nullable Part part(String id) {
    return Stream.concat(parts.stream(), targets.stream())
        .filter(part -> part.id().equals(id))
        .findFirst()
        .orElse(null);
  }
}
