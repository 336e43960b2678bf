package io.refinery.stream.task;

import io.refinery.engine.plan.FlowGraph;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.operator.PlanRunner;
import io.refinery.stream.state.TaskState;
import java.util.IdentityHashMap;

/** Sums the rows that cross each edge, and enters them in the ledger once in each transaction. */
final class EdgeCounts {
  private final IdentityHashMap<FlowGraph, long[]> unsaved = new IdentityHashMap<>();

  EdgeCounts(TaskState state, Ledger ledger) {
    state.onSave(
        position -> {
          unsaved.forEach(
              (graph, rows) ->
                  graph.edges().forEach(edge -> ledger.edgePassed(edge.id(), rows[edge.index()])));
          unsaved.clear();
        });
  }

  /** Takes a run that is not going to be tried again. */
  void add(PlanRunner.Run run) {
    long[] crossed = run.edgeCounts();
    if (crossed != null) {
      long[] sums =
          unsaved.computeIfAbsent(
              run.runner().ready().plan().graph(), graph -> new long[graph.edges().size()]);
      for (int edge = 0; edge < sums.length; edge++) {
        sums[edge] += crossed[edge];
      }
    }
  }
}
