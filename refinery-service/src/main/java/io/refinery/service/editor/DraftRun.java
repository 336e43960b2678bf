package io.refinery.service.editor;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.FlowNode;
import io.refinery.engine.plan.Outline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A draft's run on its samples.
 *
 * @param sheets what leaves each source and step, as far as that is known
 * @param viewed whose rows were asked for
 */
record DraftRun(
    List<Sample> samples, Outline outline, Map<FlowNode, Sheet> sheets, List<Outlet> viewed) {
  /** A source or a step, or one route of a step. */
  record Outlet(FlowNode node, @Nullable String route) {
    String name() {
      return route == null ? node.id() : node.id() + "." + route;
    }

    Sheet in(Map<FlowNode, Sheet> sheets) {
      Sheet whole = requireNonNull(sheets.get(node));
      return route == null ? whole : whole.ofRoute(node.routes().indexOf(route));
    }
  }

  /** Names that the flow lacks are passed over, as its check tells of them. */
  static List<Outlet> outletsOf(FlowGraph graph, View view) {
    List<Outlet> named = new ArrayList<>();
    Outlet numbered = new Outlet(graph.nodes().get(0), null);
    int last = Math.min(view.steps(), graph.nodes(FlowNode.Kind.STEP).size()) - 1;
    for (FlowNode node : graph.nodes()) {
      if (node.kind() != FlowNode.Kind.TARGET) {
        Stream.concat(
                Stream.of(new Outlet(node, null)),
                node.routes().stream().map(route -> new Outlet(node, route)))
            .filter(outlet -> view.inputs() != null && view.inputs().contains(outlet.name()))
            .forEach(named::add);
      }
      numbered =
          node.kind() == FlowNode.Kind.STEP && node.place() == last
              ? new Outlet(node, null)
              : numbered;
    }
    return named.isEmpty() ? List.of(numbered) : named;
  }

  static List<Sheet> inputsOf(Outline.Part part, Map<FlowNode, Sheet> sheets) {
    return part.inputs().stream()
        .map(edge -> new Outlet(edge.from(), edge.route()).in(sheets))
        .toList();
  }

  /** The rows that were asked for. */
  Sheet sheet() {
    return Sheet.merged(viewed.stream().map(outlet -> outlet.in(sheets)).toList());
  }

  /** The sources and steps that those rows have come through, in the order of the flow. */
  List<FlowNode> path() {
    Set<FlowNode> upstream = outline.graph().upstream(viewed.stream().map(Outlet::node).toList());
    return outline.graph().nodes().stream().filter(upstream::contains).toList();
  }

  Sheet sheetOf(FlowNode node) {
    return requireNonNull(sheets.get(node));
  }

  /** The sources on that path. */
  List<FlowNode> sources() {
    return path().stream().filter(node -> node.kind() == FlowNode.Kind.SOURCE).toList();
  }
}
