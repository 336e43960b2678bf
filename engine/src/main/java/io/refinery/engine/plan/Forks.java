package io.refinery.engine.plan;

import io.refinery.engine.row.Row;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Notes in each copy of a row which way it took at a fork, and tells its {@link Branch} from that.
 */
final class Forks {
  /** Among the constants of a row's origin, which go wherever the row goes. No flow can name it. */
  private static final String TAKEN = "\0forks";

  private static final String SEPARATOR = "\0";

  private static final int MOST_REMEMBERED = 1_000;

  private final FlowGraph graph;
  private final Map<Object, Branch> branches = new ConcurrentHashMap<>();
  private final Map<String, FlowEdge> edges = new HashMap<>();
  private final Map<FlowEdge, Set<String>> skipped = new ConcurrentHashMap<>();

  Forks(FlowGraph graph) {
    this.graph = graph;
    graph.edges().forEach(edge -> edges.put(edge.id(), edge));
  }

  /** A copy of the row for the reader to which this edge leads. */
  static Row copyFor(Row row, String edge) {
    Object before = row.origin().constants().get(TAKEN);
    return row.copy(
        row.origin().with(Map.of(TAKEN, before == null ? edge : before + SEPARATOR + edge)));
  }

  /** The ids of the edges that the row took at forks. */
  static List<String> takenBy(Row row) {
    return row.origin().constants().get(TAKEN) instanceof String taken
        ? List.of(taken.split(SEPARATOR, -1))
        : List.of();
  }

  /** A stream asks for every row, and most rows take one of a few ways. */
  Branch branchOf(Row row) {
    Object taken = row.origin().constants().get(TAKEN);
    if (taken == null) {
      return Branch.WHOLE;
    }
    Branch known = branches.get(taken);
    if (known != null) {
      return known;
    }
    return branches.size() < MOST_REMEMBERED
        ? branches.computeIfAbsent(taken, first -> find(row))
        : find(row);
  }

  private Branch find(Row row) {
    Set<String> all = new TreeSet<>();
    for (String id : takenBy(row)) {
      FlowEdge edge = edges.get(id);
      if (edge != null) {
        all.addAll(skipped.computeIfAbsent(edge, this::skippedBy));
      }
    }
    return all.isEmpty() ? Branch.WHOLE : new Branch(List.copyOf(all));
  }

  private Set<String> skippedBy(FlowEdge taken) {
    Set<String> others = new HashSet<>();
    Set<String> own = new HashSet<>();
    for (List<FlowEdge> reader : graph.readersOf(taken.from(), taken.output())) {
      Set<String> into = reader.contains(taken) ? own : others;
      reader.forEach(edge -> into.add(edge.id()));
      for (FlowNode below : graph.downstream(reader.stream().map(FlowEdge::to).toList())) {
        graph.outputsOf(below).forEach(edge -> into.add(edge.id()));
      }
    }
    others.removeAll(own);
    return others;
  }
}
