package io.refinery.engine.plan;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Problem;
import io.refinery.engine.plan.FlowNode.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;

/** Puts a flow's nodes in order, and refuses loops, dead ends and more paths than the limit. */
final class GraphCheck {
  private static final Comparator<FlowNode> AS_WRITTEN =
      Comparator.comparing(FlowNode::kind).thenComparing(FlowNode::place);

  private final FlowGraph written;
  private final List<Problem> problems;
  private final Set<FlowEdge> leftOut = new HashSet<>();
  private final Set<FlowNode> ordered = new LinkedHashSet<>();

  GraphCheck(List<FlowNode> nodes, List<FlowEdge> edges, List<Problem> found) {
    written = new FlowGraph(nodes, edges, List.of());
    problems = new ArrayList<>(found);
    order();
    countPaths();
  }

  FlowGraph whole() {
    return graphOf(ordered);
  }

  FlowGraph leadingTo(FlowNode output) {
    Set<FlowNode> needed = written.upstream(List.of(output));
    needed.addAll(written.nodes(Kind.SOURCE));
    return graphOf(needed);
  }

  private FlowGraph graphOf(Set<FlowNode> nodes) {
    return new FlowGraph(
        ordered.stream().filter(nodes::contains).toList(),
        written.edges().stream()
            .filter(edge -> !leftOut.contains(edge) && nodes.contains(edge.to()))
            .toList(),
        problems);
  }

  private void order() {
    Map<FlowNode, Integer> waiting = new LinkedHashMap<>();
    Queue<FlowNode> ready = new PriorityQueue<>(AS_WRITTEN);
    written.nodes().forEach(node -> waiting.put(node, written.inputsOf(node).size()));
    written.nodes().stream().filter(node -> written.inputsOf(node).isEmpty()).forEach(ready::add);
    while (!waiting.isEmpty()) {
      List<FlowEdge> done;
      // Targets come last, also after the steps of a loop.
      FlowNode next = ready.peek();
      FlowNode first = waiting.keySet().iterator().next();
      if (next == null || (next.kind() == Kind.TARGET && !next.equals(first))) {
        done = List.of(breakLoop(first));
      } else {
        waiting.remove(ready.remove());
        ordered.add(next);
        done = written.outputsOf(next).stream().filter(edge -> !leftOut.contains(edge)).toList();
      }
      for (FlowEdge edge : done) {
        if (waiting.merge(edge.to(), -1, Integer::sum) == 0) {
          ready.add(edge.to());
        }
      }
    }
  }

  /** Walks up from a node that waits until it comes round, and leaves out an edge of that loop. */
  private FlowEdge breakLoop(FlowNode waiting) {
    Map<FlowNode, FlowEdge> walked = new HashMap<>();
    FlowNode node = waiting;
    while (!walked.containsKey(node)) {
      FlowEdge edge =
          inputsOf(node).stream()
              .filter(each -> !ordered.contains(each.from()))
              .findFirst()
              .orElseThrow();
      walked.put(node, edge);
      node = edge.from();
    }
    FlowEdge back = requireNonNull(walked.get(node));
    while (back.from().place() < back.to().place()) {
      back = requireNonNull(walked.get(back.from()));
    }
    List<String> loop = new ArrayList<>(List.of(back.to().id()));
    for (node = back.from();
        !node.equals(back.to());
        node = requireNonNull(walked.get(node)).from()) {
      loop.add(node.id());
    }
    loop.add(back.to().id());
    Collections.reverse(loop);
    leftOut.add(back);
    problems.add(
        new Problem(
            back.span(),
            back.to().id(),
            "this input makes a loop: " + String.join(" → ", loop),
            "remove \""
                + back.fromName()
                + "\" here; rows cannot come back to a step that they have left"));
    return back;
  }

  /** A row may be copied once for each path, and deletes are traced along each. */
  private void countPaths() {
    Map<FlowNode, Integer> paths = new HashMap<>();
    int toTargets = 0;
    for (FlowNode node : ordered) {
      List<FlowEdge> inputs = inputsOf(node);
      int own =
          inputs.isEmpty()
              ? 1
              : inputs.stream().mapToInt(edge -> paths.getOrDefault(edge.from(), 1)).sum();
      toTargets += node.kind() == Kind.TARGET ? own : 0;
      if (Math.max(own, toTargets) > Limits.FLOW_PATHS) {
        problems.add(
            new Problem(
                node.written().span(),
                node.stepId(),
                "a flow is limited to %,d different ways from its sources to its targets"
                    .formatted(Limits.FLOW_PATHS),
                "use if in place of routes that merge again at once, or split the flow in two"));
        leftOut.addAll(inputs);
        own = 1;
        toTargets = 0;
      }
      paths.put(node, own);
    }
  }

  void refuseDeadEnds(Set<FlowNode> disabled, boolean hasTargets) {
    // A faulty input leaves dead ends that are no faults of their own.
    if (!problems.isEmpty()) {
      return;
    }
    Set<FlowNode> leading = written.upstream(written.nodes(Kind.TARGET));
    for (FlowNode node : ordered) {
      if (!leading.contains(node)
          && !disabled.contains(node)
          && written.outputsOf(node).stream().allMatch(edge -> disabled.contains(edge.to()))) {
        String name = node.routes().isEmpty() ? node.id() : node.id() + "." + node.routes().get(0);
        problems.add(
            new Problem(
                node.written().span(),
                node.stepId(),
                "the %s \"%s\" leads to no target"
                    .formatted(node.kind() == Kind.SOURCE ? "source" : "step", node.id()),
                "%s with input: %s, or remove it"
                    .formatted(
                        hasTargets ? "have a step or a target read it" : "add a target", name)));
      }
    }
  }

  private List<FlowEdge> inputsOf(FlowNode node) {
    return written.inputsOf(node).stream().filter(edge -> !leftOut.contains(edge)).toList();
  }
}
