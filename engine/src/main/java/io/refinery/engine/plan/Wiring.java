package io.refinery.engine.plan;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.step.RouteAction;
import io.refinery.engine.step.RowAction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Joins compiled nodes by {@link Hop}s: all of a flow's, or one alone for an editor. */
final class Wiring {
  private final CompiledFlow flow;
  private final List<Hop> entries = new ArrayList<>();
  private final Hop[] after;
  private final List<List<Hop>> routed;

  private Wiring(CompiledFlow flow, int stages) {
    this.flow = flow;
    after = new Hop[stages];
    routed = new ArrayList<>(Collections.nCopies(stages, List.of()));
  }

  /** Rows enter at the sources. */
  static Wiring ofWhole(CompiledFlow flow) {
    Wiring wiring = new Wiring(flow, flow.stages().size());
    FlowGraph graph = flow.graph();
    Map<FlowNode, Hop> starts = new HashMap<>();
    for (int place = graph.nodes().size() - 1; place >= 0; place--) {
      FlowNode node = graph.nodes().get(place);
      if (node.kind() != FlowNode.Kind.TARGET) {
        List<Stage> stages = flow.of(node).stages();
        Hop.End end = new Hop.End(stages.isEmpty() ? null : stages.get(stages.size() - 1));
        List<Hop> outputs =
            IntStream.range(0, Math.max(1, node.routes().size()))
                .mapToObj(output -> wiring.toReaders(graph.readersOf(node, output), starts, end))
                .toList();
        starts.put(
            node, wiring.chain(stages, outputs, node.routes().isEmpty() ? outputs.get(0) : end));
      }
    }
    graph.nodes(FlowNode.Kind.SOURCE).forEach(source -> wiring.entries.add(starts.get(source)));
    return wiring;
  }

  /** Rows enter by the node's edges, and leave to a target for each of its routes. */
  static Wiring ofPart(CompiledFlow flow, FlowNode node, List<Stage> renumbered) {
    Wiring wiring = new Wiring(flow, renumbered.size());
    Router.Route own = flow.routes().get(node);
    List<Router.Route> routes =
        own == null
            ? IntStream.range(0, Math.max(1, node.routes().size()))
                .mapToObj(Router.Route::plain)
                .toList()
            : List.of(own.at(0));
    Hop start =
        wiring.chain(
            renumbered,
            routes.stream()
                .<Hop>map(route -> new Hop.Exit(new Router(List.of(route), List.of())))
                .toList(),
            new Hop.Exit(new Router(routes, List.of())));
    CompiledNode compiled = flow.of(node);
    Stage joining =
        compiled.joining() == null
            ? null
            : renumbered.get(compiled.stages().indexOf(compiled.joining()));
    for (FlowEdge edge : flow.graph().inputsOf(node)) {
      wiring.entries.add(edge.input() == 0 ? wiring.aligned(edge, start) : toSecondInput(joining));
    }
    if (wiring.entries.isEmpty()) {
      wiring.entries.add(start);
    }
    return wiring;
  }

  Hop entry(int place) {
    return entries.get(place);
  }

  /** Where a row goes that the stage keeps. */
  Hop after(Stage stage) {
    return after[stage.index()];
  }

  /** Where the rows go that the stage routes, by route, or those that skip what a gate guards. */
  List<Hop> routed(Stage stage) {
    return routed.get(stage.index());
  }

  private Hop chain(List<Stage> stages, List<Hop> routes, Hop end) {
    Hop next = end;
    for (int place = stages.size() - 1; place >= 0; place--) {
      Stage stage = stages.get(place);
      after[stage.index()] = next;
      routed.set(
          stage.index(),
          stage.action() instanceof ConditionStage gate
              ? List.of(after[stage.index() + gate.stages()])
              : routes);
      if (stage.action() instanceof RouteAction action) {
        next = new Hop.Choose(stage, action);
      } else if (stage.action() instanceof RowAction action) {
        next = new Hop.Work(stage, action.onRows(), next);
      } else {
        next = new Hop.Wait(stage, 0);
      }
    }
    return next;
  }

  private Hop toReaders(List<List<FlowEdge>> readers, Map<FlowNode, Hop> starts, Hop end) {
    List<Hop.Reader> all =
        readers.stream().map(edges -> new Hop.Reader(edges, toReader(edges, starts))).toList();
    if (all.size() > 1) {
      return new Hop.Fork(all);
    }
    return all.isEmpty() ? end : all.get(0).next();
  }

  private Hop toReader(List<FlowEdge> edges, Map<FlowNode, Hop> starts) {
    FlowEdge edge = edges.get(0);
    if (edge.to().kind() == FlowNode.Kind.TARGET) {
      List<Router.Route> routes =
          edges.stream().map(each -> requireNonNull(flow.routes().get(each.to()))).toList();
      return aligned(edge, new Hop.Exit(new Router(routes, edges)));
    }
    return new Hop.Cross(
        edge,
        edge.input() == 0
            ? aligned(edge, requireNonNull(starts.get(edge.to())))
            : toSecondInput(flow.of(edge.to()).joining()));
  }

  private Hop aligned(FlowEdge edge, Hop next) {
    RowAction alignment = flow.alignments().get(edge);
    return alignment == null ? next : new Hop.Align(alignment, next);
  }

  /** A step that is disabled has no stage to take them. */
  private static Hop toSecondInput(@Nullable Stage joining) {
    return joining == null ? new Hop.End(null) : new Hop.Wait(joining, 1);
  }
}
