package io.refinery.engine.plan;

import static java.util.stream.Collectors.joining;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.block.Block;
import io.refinery.engine.block.Blocks;
import io.refinery.engine.plan.FlowNode.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a flow's sources, steps and targets their ids, and finds what each of them reads. */
final class GraphReader {
  /** Something that an input can name. */
  private record Output(FlowNode node, @Nullable String route) {}

  private final Flow flow;
  private final List<FlowNode> nodes = new ArrayList<>();
  private final List<FlowEdge> edges = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private final Map<String, Output> outputs = new LinkedHashMap<>();
  private final Set<FlowNode> disabled = new HashSet<>();
  private final Set<String> ids = new HashSet<>(Set.of(Reject.SOURCE, Reject.TARGET));
  private final Set<String> givenIds = new HashSet<>();
  private final Map<String, Integer> repeats = new HashMap<>();
  private final FlowNode last;
  private boolean mayLackEdges;

  GraphReader(Flow flow) {
    this.flow = flow;
    flow.sources()
        .forEach(
            (name, source) -> {
              ids.add(name);
              add(new FlowNode(name, Kind.SOURCE, nodes.size(), source.node(), List.of()));
            });
    for (Node.Mapping step : flow.steps()) {
      if (step.get("id") instanceof Node.Scalar id) {
        givenIds.add(id.text());
      }
    }
    Map<String, Block> blocks = Blocks.of(flow);
    Map<FlowNode, StepDeclaration> steps = new LinkedHashMap<>();
    for (Node.Mapping step : flow.steps()) {
      StepDeclaration declared = StepDeclaration.of(step, blocks);
      FlowNode node =
          new FlowNode(identify(step), Kind.STEP, steps.size(), step, declared.routes());
      steps.put(node, declared);
      mayLackEdges |= declared.block() == null && declared.entry() == null;
      add(node);
    }
    FlowNode above = nodes.get(0);
    for (Map.Entry<FlowNode, StepDeclaration> step : steps.entrySet()) {
      connectStep(step.getKey(), step.getValue(), above);
      above = step.getKey();
    }
    last = above;
  }

  FlowNode last() {
    return last;
  }

  FlowGraph whole() {
    if (flow.targets().isEmpty()) {
      addOutput(List.of(last.id()), Map.of());
    }
    addTargets();
    GraphCheck check = new GraphCheck(nodes, edges, problems);
    // A step whose op or second input is faulty may be meant to read what nothing else does.
    if (!mayLackEdges) {
      check.refuseDeadEnds(disabled, !flow.targets().isEmpty());
    }
    return check.whole();
  }

  /** An edge keeps the id of the one to a target that it replaces, for a stored {@link Branch}. */
  FlowGraph upTo(List<String> inputs) {
    int known = problems.size();
    addTargets();
    problems.subList(known, problems.size()).clear();
    Map<String, String> edgeIds = new HashMap<>();
    edges.stream()
        .filter(edge -> edge.to().kind() == Kind.TARGET)
        .forEach(edge -> edgeIds.putIfAbsent(edge.fromName(), edge.id()));
    edges.removeIf(edge -> edge.to().kind() == Kind.TARGET);
    nodes.removeIf(node -> node.kind() == Kind.TARGET);
    FlowNode output = addOutput(inputs, edgeIds);
    return new GraphCheck(nodes, edges, problems).leadingTo(output);
  }

  private void addTargets() {
    for (int place = 0; place < flow.targets().size(); place++) {
      Target target = flow.targets().get(place);
      String id = unused(Reject.TARGET + ":" + target.name());
      FlowNode node = new FlowNode(id, Kind.TARGET, place, target.node(), List.of());
      nodes.add(node);
      connect(node, target.input(), last);
    }
  }

  private void add(FlowNode node) {
    nodes.add(node);
    outputs.put(node.id(), new Output(node, null));
    for (String route : node.routes()) {
      outputs.putIfAbsent(node.id() + "." + route, new Output(node, route));
    }
  }

  /** A default id does not count other steps, so that inserting one leaves state in place. */
  private String identify(Node.Mapping step) {
    if (step.get("id") instanceof Node.Scalar id && !id.text().isEmpty()) {
      if (!ids.add(id.text())) {
        problems.add(
            new Problem(id.span(), "the id \"" + id.text() + "\" is taken", "choose another"));
      }
      return id.text();
    }
    return unused(step.get("op") instanceof Node.Scalar op ? op.text() : "step");
  }

  private String unused(String stem) {
    String id = stem;
    while (givenIds.contains(id) || !ids.add(id)) {
      id = stem + "_" + repeats.merge(stem, 2, (known, first) -> known + 1);
    }
    return id;
  }

  private void connectStep(FlowNode node, StepDeclaration step, FlowNode above) {
    Node given = step.setting("input");
    List<Node> names =
        given instanceof Node.Sequence list ? list.items() : Stream.ofNullable(given).toList();
    // The step's own check refuses what is no name.
    connect(
        node,
        names.stream().filter(Node.Scalar.class::isInstance).map(Node.Scalar.class::cast).toList(),
        above);
    Node second = step.secondInput();
    Output other = second instanceof Node.Scalar name ? find(name, node) : null;
    if (second != null && other != null) {
      link(other, node, node.id() + "#with", 1, second.span());
    }
    mayLackEdges |= second instanceof Node.Sequence;
    if (step.isDisabled()) {
      disabled.add(node);
    }
    if (step.isDisabled() && !node.routes().isEmpty()) {
      refuse(
          node,
          node.written().nearest("disabled").span(),
          "a route cannot be left out, as nothing else says where its rows go",
          "to turn one of its routes off, write false as the condition");
    }
  }

  private void connect(FlowNode reader, List<Node.Scalar> names, FlowNode otherwise) {
    if (names.isEmpty() && isOneOutput(otherwise, reader, reader.written().span())) {
      link(new Output(otherwise, null), reader, reader.id(), 0, reader.written().span());
    }
    Set<String> listed = new HashSet<>();
    for (int slot = 0; slot < names.size(); slot++) {
      Node.Scalar name = names.get(slot);
      Output output = find(name, reader);
      if (!listed.add(name.text())) {
        refuse(reader, name.span(), "\"" + name.text() + "\" is listed twice", "remove one");
      } else if (output != null) {
        link(output, reader, slot == 0 ? reader.id() : reader.id() + "#" + slot, 0, name.span());
      }
    }
  }

  /** The target of a flow that has none. For a route step it takes the rows of every route. */
  private FlowNode addOutput(List<String> names, Map<String, String> edgeIds) {
    FlowNode target = new FlowNode(Reject.TARGET, Kind.TARGET, 0, flow.node(), List.of());
    nodes.add(target);
    Span at = flow.node().nearest("name").span();
    for (String name : names) {
      Output output = outputs.get(name);
      if (output == null) {
        refuseUnknown(target, name, at);
      } else if (output.route != null || output.node.routes().isEmpty()) {
        link(output, target, edgeIds.getOrDefault(name, target.id() + "#" + name), 0, at);
      } else {
        for (String route : output.node.routes()) {
          link(
              new Output(output.node, route),
              target,
              target.id() + "#" + name + "." + route,
              0,
              at);
        }
      }
    }
    return target;
  }

  private @Nullable Output find(Node.Scalar name, FlowNode reader) {
    Output output = outputs.get(name.text());
    if (output == null) {
      refuseUnknown(reader, name.text(), name.span());
      return null;
    }
    return output.route != null || isOneOutput(output.node, reader, name.span()) ? output : null;
  }

  private boolean isOneOutput(FlowNode node, FlowNode reader, Span at) {
    if (!node.routes().isEmpty()) {
      refuse(
          reader,
          at,
          "\"" + node.id() + "\" is a route step, and nothing says which of its routes to read",
          "give as input one or more of: "
              + node.routes().stream()
                  .map(route -> node.id() + "." + route)
                  .collect(joining(", ")));
    }
    return node.routes().isEmpty();
  }

  private void refuseUnknown(FlowNode reader, String name, Span at) {
    List<String> known = new ArrayList<>();
    outputs.forEach(
        (each, output) -> {
          if (!output.node.equals(reader)
              && (output.route != null || output.node.routes().isEmpty())) {
            known.add(each);
          }
        });
    refuse(
        reader,
        at,
        "there is no source, step or route called \"" + name + "\"",
        known.stream()
            .filter(each -> each.endsWith("." + name))
            .findFirst()
            .map(route -> "did you mean \"" + route + "\"?")
            .orElse(Spelling.suggest(name, known)));
  }

  private void link(Output from, FlowNode to, String id, int input, Span at) {
    edges.add(new FlowEdge(0, id, from.node, from.route, to, input, at));
  }

  private void refuse(FlowNode node, Span at, String message, @Nullable String fix) {
    problems.add(new Problem(at, node.stepId(), message, fix));
  }
}
