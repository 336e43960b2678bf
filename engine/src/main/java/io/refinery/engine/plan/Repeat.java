package io.refinery.engine.plan;

import io.refinery.engine.row.Row;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Lets a record that runs again take only some of its branches, and whatever an edit has added. */
public final class Repeat {
  /** For each branch, the ids of the edges that it does not take. */
  private final List<Set<String>> closed;

  Repeat(FlowGraph graph, Collection<Branch> branches) {
    closed = branches.stream().distinct().map(branch -> closedTo(branch, graph)).toList();
  }

  /** Whether the row has kept to one of the branches so far. */
  public boolean includes(Row row) {
    List<String> taken = Forks.takenBy(row);
    return closed.stream().anyMatch(edges -> Collections.disjoint(edges, taken));
  }

  boolean follows(Row row, FlowEdge edge) {
    List<String> taken = Forks.takenBy(row);
    return closed.stream()
        .anyMatch(edges -> !edges.contains(edge.id()) && Collections.disjoint(edges, taken));
  }

  boolean followsAny(Row row, List<FlowEdge> edges) {
    return edges.stream().anyMatch(edge -> follows(row, edge));
  }

  /** A step that an edit has put into another branch is closed too, as all below it is. */
  private static Set<String> closedTo(Branch branch, FlowGraph graph) {
    Set<String> closed = new HashSet<>(branch.skipped());
    for (int place = graph.nodes().size() - 1; place >= 0; place--) {
      FlowNode node = graph.nodes().get(place);
      List<FlowEdge> outputs = graph.outputsOf(node);
      if (!outputs.isEmpty() && outputs.stream().allMatch(edge -> closed.contains(edge.id()))) {
        graph.inputsOf(node).forEach(edge -> closed.add(edge.id()));
      }
    }
    return closed;
  }
}
