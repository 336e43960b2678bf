package io.refinery.engine.plan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a flow's sources, steps and targets read which. It follows from the flow's text alone.
 * It has no loop: an input that is at fault is left out, and is among the problems. A flow without
 * targets counts as having one, which reads the last step.
 */
public final class FlowGraph {
  private final List<FlowNode> nodes;
  private final List<FlowEdge> edges = new ArrayList<>();
  private final List<Problem> problems;
  private final Map<FlowNode, List<FlowEdge>> inputs = new HashMap<>();
  private final Map<FlowNode, List<FlowEdge>> outputs = new HashMap<>();

  /** By node, and then by its route. */
  private final Map<FlowNode, Map<Integer, List<List<FlowEdge>>>> readers =
      new ConcurrentHashMap<>();

  FlowGraph(List<FlowNode> nodes, List<FlowEdge> unnumbered, List<Problem> problems) {
    this.nodes = List.copyOf(nodes);
    this.problems = List.copyOf(problems);
    for (FlowEdge each : unnumbered) {
      FlowEdge edge = each.at(edges.size());
      edges.add(edge);
      inputs.computeIfAbsent(edge.to(), node -> new ArrayList<>()).add(edge);
      outputs.computeIfAbsent(edge.from(), node -> new ArrayList<>()).add(edge);
    }
  }

  public static FlowGraph of(Flow flow) {
    return new GraphReader(flow).whole();
  }

  /** The sources, and the steps that lead to these inputs, with one target that reads those. */
  public static FlowGraph upTo(Flow flow, List<String> inputs) {
    return new GraphReader(flow).upTo(inputs);
  }

  /** All that the last step reads, whatever the flow's targets are. */
  public static FlowGraph upToLastStep(Flow flow) {
    GraphReader reader = new GraphReader(flow);
    return reader.upTo(List.of(reader.last().id()));
  }

  /** What the targets read, each once, as an input names it. */
  public List<String> outputs() {
    return edges.stream()
        .filter(edge -> edge.to().kind() == FlowNode.Kind.TARGET)
        .map(FlowEdge::fromName)
        .distinct()
        .toList();
  }

  /** Whether all targets get the same rows, but for their own conditions. */
  public boolean hasOneOutput() {
    return nodes(FlowNode.Kind.TARGET).stream()
            .map(target -> inputsOf(target).stream().map(FlowEdge::fromName).collect(toSet()))
            .distinct()
            .count()
        == 1;
  }

  /** The places of the sources that lead to a target. */
  public Set<Integer> sourcesInUse() {
    return placesOf(upstream(nodes(FlowNode.Kind.TARGET)), FlowNode.Kind.SOURCE);
  }

  /** Throws a {@link Refusal} if the graph has problems. */
  public FlowGraph requireSound() {
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    return this;
  }

  /** Sources, steps, then targets: each after all that it reads, and otherwise as written. */
  public List<FlowNode> nodes() {
    return nodes;
  }

  public List<FlowNode> nodes(FlowNode.Kind kind) {
    return nodes.stream().filter(node -> node.kind() == kind).toList();
  }

  public @Nullable FlowNode node(String id) {
    return nodes.stream().filter(node -> node.id().equals(id)).findFirst().orElse(null);
  }

  public List<FlowEdge> edges() {
    return Collections.unmodifiableList(edges);
  }

  public List<Problem> problems() {
    return problems;
  }

  /** In the order in which the node lists them, and a second input last. */
  public List<FlowEdge> inputsOf(FlowNode node) {
    return Collections.unmodifiableList(inputs.getOrDefault(node, List.of()));
  }

  public List<FlowEdge> inputsOf(FlowNode node, int input) {
    return inputsOf(node).stream().filter(edge -> edge.input() == input).toList();
  }

  public List<FlowEdge> outputsOf(FlowNode node) {
    return Collections.unmodifiableList(outputs.getOrDefault(node, List.of()));
  }

  /** Whether one source's rows go through all steps in turn, and then to the targets. */
  public boolean isLine() {
    return nodes(FlowNode.Kind.SOURCE).size() == 1
        && nodes.stream()
            .allMatch(
                node ->
                    node.routes().isEmpty()
                        && inputsOf(node).size() <= 1
                        && readersOf(node).size() <= 1);
  }

  /** The places of the sources whose rows can reach a node. */
  public Set<Integer> sourcesOf(FlowNode node) {
    return placesOf(upstream(List.of(node)), FlowNode.Kind.SOURCE);
  }

  /** The places of the targets that a node's rows can reach. */
  public Set<Integer> targetsOf(FlowNode node) {
    return placesOf(downstream(List.of(node)), FlowNode.Kind.TARGET);
  }

  /** These nodes, and all that lead to one of them. */
  public Set<FlowNode> upstream(Collection<FlowNode> from) {
    return reach(from, node -> inputsOf(node).stream().map(FlowEdge::from));
  }

  /** These nodes, and all that one of them leads to. */
  public Set<FlowNode> downstream(Collection<FlowNode> from) {
    return reach(from, node -> outputsOf(node).stream().map(FlowEdge::to));
  }

  /**
   * The edges from a node, grouped by who gets one copy of a row: each step has its own, and so has
   * a target that merges, while the other targets of one input share theirs.
   */
  List<List<FlowEdge>> readersOf(FlowNode node) {
    return byRoute(node).values().stream().flatMap(List::stream).toList();
  }

  /** The readers of one of a node's routes, or with 0 of a node that has none. */
  List<List<FlowEdge>> readersOf(FlowNode node, int output) {
    return byRoute(node).getOrDefault(output, List.of());
  }

  private Map<Integer, List<List<FlowEdge>>> byRoute(FlowNode node) {
    return readers.computeIfAbsent(
        node,
        first -> {
          Map<Object, List<FlowEdge>> all = new LinkedHashMap<>();
          for (FlowEdge edge : outputsOf(node)) {
            boolean shares =
                edge.to().kind() == FlowNode.Kind.TARGET && inputsOf(edge.to()).size() == 1;
            all.computeIfAbsent(shares ? edge.fromName() : edge, key -> new ArrayList<>())
                .add(edge);
          }
          return all.values().stream()
              .collect(groupingBy(reader -> reader.get(0).output(), TreeMap::new, toList()));
        });
  }

  static Set<Integer> placesOf(Collection<FlowNode> nodes, FlowNode.Kind kind) {
    Set<Integer> places = new TreeSet<>();
    nodes.stream().filter(node -> node.kind() == kind).forEach(node -> places.add(node.place()));
    return places;
  }

  private static Set<FlowNode> reach(
      Collection<FlowNode> from, Function<FlowNode, Stream<FlowNode>> next) {
    Set<FlowNode> reached = new HashSet<>(from);
    Deque<FlowNode> open = new ArrayDeque<>(from);
    while (!open.isEmpty()) {
      next.apply(open.pop()).filter(reached::add).forEach(open::push);
    }
    return reached;
  }
}
