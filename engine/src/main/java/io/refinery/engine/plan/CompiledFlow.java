package io.refinery.engine.plan;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.step.Compilation;
import io.refinery.engine.step.RowAction;
import java.util.List;
import java.util.Map;

/**
 * A flow's nodes once each is compiled, and before they are wired together.
 *
 * @param alignments for each edge into a merge, what gives its rows the merged columns
 * @param routes for each target that has no problem
 * @param shared holds what all branches have in common: notes, meanings and datasets
 * @param hidden what any branch hides
 */
record CompiledFlow(
    FlowGraph graph,
    Map<FlowNode, CompiledNode> nodes,
    List<Stage> stages,
    Map<FlowEdge, RowAction> alignments,
    Map<FlowNode, Router.Route> routes,
    Compilation shared,
    HiddenColumns hidden) {

  CompiledNode of(FlowNode node) {
    return requireNonNull(nodes.get(node));
  }
}
