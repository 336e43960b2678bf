package io.refinery.engine.plan;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.OwnMeaning;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.block.Block;
import io.refinery.engine.block.Blocks;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.privacy.Observations;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Compilation;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.OnError;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Upstream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks and compiles a flow's nodes in order, gathering every problem on the way. The nodes
 * between one fork or merge and the next share a {@link Compilation}.
 */
final class Planner {
  private final Flow flow;
  private final FlowGraph graph;
  private final List<RowSchema> inputs;
  private final Compilation shared;
  private final Map<String, Block> blocks;
  private final Observations observations = new Observations();
  private final List<HiddenColumns> hidden = new ArrayList<>();
  private final List<Problem> problems;
  private final List<Stage> stages = new ArrayList<>();
  private final Map<FlowNode, CompiledNode> nodes = new LinkedHashMap<>();
  private final Map<FlowEdge, RowAction> alignments = new HashMap<>();
  private final Map<FlowNode, Router.Route> routes = new HashMap<>();

  private final boolean forEditor;

  /** For an editor, a node that has a problem is left out, and the columns stay as they were. */
  private Planner(
      Flow flow,
      FlowGraph graph,
      List<RowSchema> inputs,
      Environment environment,
      boolean forEditor) {
    this.flow = flow;
    this.graph = graph;
    this.inputs = inputs;
    this.forEditor = forEditor;
    blocks = Blocks.of(flow);
    shared = new Compilation(environment, flow.constants(), inputs.get(0));
    problems = new ArrayList<>(graph.problems());
    if (!environment.isPublished()) {
      problems.addAll(Blocks.takenNames(blocks.values()));
    }
  }

  static Plan plan(Flow flow, FlowGraph graph, List<RowSchema> inputs, Environment environment) {
    Planner planner = new Planner(flow, graph, inputs, environment, false);
    CompiledFlow compiled = planner.compile();
    DeleteRouter deleteRouter = planner.linesOf(compiled);
    if (!planner.problems.isEmpty()) {
      throw new Refusal(planner.problems.stream().distinct().toList());
    }
    return Plan.of(compiled, deleteRouter);
  }

  static Outline outline(Flow flow, List<RowSchema> inputs, Environment environment) {
    Planner planner = new Planner(flow, FlowGraph.of(flow), inputs, environment, true);
    CompiledFlow compiled = planner.compile();
    var unused = planner.linesOf(compiled);
    return Outline.of(compiled, planner.problems.stream().distinct().toList());
  }

  private CompiledFlow compile() {
    flow.meanings().forEach(this::define);
    for (FlowNode node : graph.nodes()) {
      CompiledNode compiled = compile(node);
      nodes.put(node, compiled);
      stages.addAll(compiled.stages());
    }
    return new CompiledFlow(
        graph,
        nodes,
        stages,
        alignments,
        routes,
        shared,
        HiddenColumns.together(hidden, observations));
  }

  private DeleteRouter linesOf(CompiledFlow compiled) {
    return new LineFinder(flow, compiled, problems::add).find();
  }

  private void define(String name, OwnMeaning definition) {
    Scope scope = new Scope(shared, definition.node(), name, 0, new OnError.Reject());
    try {
      shared.ownMeanings().add(OwnMeanings.compile(name, definition, scope));
    } catch (Refusal refusal) {
      problems.addAll(refusal.problems());
    }
  }

  private CompiledNode compile(FlowNode node) {
    Compilation compilation = enter(node);
    List<FlowEdge> second = graph.inputsOf(node, 1);
    NodeCompiler compiler =
        new NodeCompiler(
            node,
            compilation,
            second.isEmpty()
                ? shared.ofSource(RowSchema.UNKNOWN)
                : branch(node, second, columnsOf(second)),
            blocks,
            stages.size());
    RowSchema before = compilation.columns().rowSchema();
    try {
      switch (node.kind()) {
        case SOURCE -> compiler.addSource(flow.source(node.place()));
        case STEP -> compiler.addStep();
        case TARGET -> routes.put(node, routeOf(node, compilation));
      }

    } catch (Refusal refusal) {
      report(refusal, node);
      compiler.discard();
      // What the step would have made is unknown, so later steps get the benefit of the doubt.
      compilation.columns().loseTrack();
      if (forEditor) {
        compilation.columns().advance(before, "mend the step \"" + node.id() + "\" first");
      }
    }
    return compiler.result();
  }

  private Router.Route routeOf(FlowNode node, Compilation compilation) {
    if (node.id().equals(Reject.TARGET)) {
      return Router.Route.plain(0);
    }
    Target target = flow.targets().get(node.place());
    Scope scope = new Scope(compilation, target.node(), Reject.TARGET, 0, new OnError.Reject());
    return Router.Route.of(node.place(), target, scope);
  }

  /** The compilation that the node goes on with, or begins. */
  private Compilation enter(FlowNode node) {
    List<FlowEdge> edges = graph.inputsOf(node, 0);
    if (node.kind() == FlowNode.Kind.SOURCE) {
      return branch(node, edges, inputs.get(node.place()));
    } else if (edges.size() > 1) {
      return merge(node, edges);
    } else if (edges.size() == 1 && graph.readersOf(edges.get(0).from()).size() == 1) {
      return compilationOf(edges.get(0));
    }
    return branch(node, edges, columnsOf(edges));
  }

  private Compilation merge(FlowNode node, List<FlowEdge> edges) {
    List<Merge.Input> merged =
        edges.stream().map(edge -> new Merge.Input(edge, compilationOf(edge).columns())).toList();
    try {
      Merge merge = new Merge(merged, shared.environment().mode() == Environment.Mode.STREAM);
      merged.forEach(input -> alignments.put(input.edge(), merge.alignment(input)));
      return branch(node, edges, merge.rowSchema());
    } catch (Refusal refusal) {
      report(refusal, node);
      return branch(node, edges, RowSchema.UNKNOWN);
    }
  }

  /** Begins a compilation that knows what all of these inputs know. */
  private Compilation branch(FlowNode first, List<FlowEdge> edges, RowSchema rowSchema) {
    List<Compilation> before = edges.stream().map(this::compilationOf).toList();
    Compilation compilation =
        before.isEmpty() ? shared.ofSource(rowSchema) : Compilation.after(before, rowSchema);
    boolean hasChanges =
        first.kind() == FlowNode.Kind.SOURCE && Line.hasChanges(flow.source(first.place()));
    compilation
        .columns()
        .footprints()
        .follow(
            before.stream()
                .map(each -> each.columns().footprints().upstream())
                .reduce(Upstream::and)
                .orElse(new Upstream(hasChanges, false, false)));
    // What one branch learns of its records says nothing of another's.
    boolean isFirst = first.kind() == FlowNode.Kind.SOURCE && first.place() == 0;
    Observations own = isFirst ? observations : observations.within(first.id());
    hidden.add(HiddenColumns.begin(compilation, before, own));
    return compilation;
  }

  private RowSchema columnsOf(List<FlowEdge> edges) {
    return edges.isEmpty() ? RowSchema.UNKNOWN : compilationOf(edges.get(0)).columns().rowSchema();
  }

  private Compilation compilationOf(FlowEdge edge) {
    return requireNonNull(nodes.get(edge.from())).compilation();
  }

  private void report(Refusal refusal, FlowNode node) {
    refusal.problems().forEach(problem -> problems.add(problem.inStep(node.stepId())));
  }
}
