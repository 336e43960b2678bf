package io.refinery.engine.plan;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.privacy.HiddenColumns;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds each {@link Line} of a flow, and holds it to the {@link DeleteRules}. */
final class LineFinder {
  /** The edges that lead from a node to its next reader, and so on to the end of a line. */
  private record Trail(List<FlowEdge> reader, @Nullable Trail rest) {}

  private final Flow flow;
  private final CompiledFlow compiled;
  private final FlowGraph graph;
  private final Consumer<Problem> problems;

  LineFinder(Flow flow, CompiledFlow compiled, Consumer<Problem> problems) {
    this.flow = flow;
    this.compiled = compiled;
    this.problems = problems;
    graph = compiled.graph();
  }

  DeleteRouter find() {
    List<Line> lines = new ArrayList<>();
    Deque<Trail> open = new ArrayDeque<>();
    for (FlowNode node : graph.nodes()) {
      for (List<FlowEdge> reader : graph.readersOf(node)) {
        if (reader.get(0).to().kind() == FlowNode.Kind.TARGET || reader.get(0).input() == 1) {
          open.add(new Trail(reader, null));
        }
      }
    }
    while (!open.isEmpty()) {
      Trail trail = open.pop();
      FlowNode first = trail.reader.get(0).from();
      if (first.kind() == FlowNode.Kind.SOURCE) {
        lines.add(lineOf(first, trail));
      }
      graph.inputsOf(first, 0).forEach(edge -> open.push(new Trail(List.of(edge), trail)));
    }
    return new DeleteRouter(lines);
  }

  private Line lineOf(FlowNode source, Trail whole) {
    List<KeyTracer.Move> moves = new ArrayList<>();
    Map<Integer, Integer> stages = new HashMap<>();
    List<FlowEdge> forks = new ArrayList<>();
    List<HiddenColumns> hiding = new ArrayList<>();
    List<FlowEdge> exit = whole.reader;
    for (Trail trail = whole; trail != null; trail = trail.rest) {
      FlowEdge edge = trail.reader.get(0);
      CompiledNode node = compiled.of(edge.from());
      moves.addAll(node.moves());
      node.stages().forEach(stage -> stages.put(stage.index(), edge.output()));
      hiding.add(HiddenColumns.of(node.compilation()));
      if (graph.readersOf(edge.from(), edge.output()).size() > 1) {
        forks.add(edge);
      }
      exit = trail.reader;
    }
    HiddenColumns hidden = HiddenColumns.together(hiding, hiding.get(0).observations());
    DeleteRules rules =
        new DeleteRules(
            flow.source(source.place()), new KeyTracer(moves), compiled.shared().notes());
    exit.forEach(edge -> check(edge.to(), rules));
    return new Line(source.place(), stages, forks, exit, hidden, rules.deletes(hidden));
  }

  private void check(FlowNode node, DeleteRules rules) {
    Router.Route route = compiled.routes().get(node);
    try {
      if (node.id().equals(Reject.TARGET)) {
        rules.checkOutput();
      } else if (route != null) {
        rules.check(
            flow.targets().get(node.place()),
            route.deletesBy(),
            compiled.of(node).compilation().columns().footprints().inputs());
      }
    } catch (Refusal refusal) {
      refusal.problems().forEach(problem -> problems.accept(problem.inStep(Reject.TARGET)));
    }
  }
}
