package io.refinery.engine.plan;

import io.refinery.contracts.flow.Source;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Operator;
import java.util.List;
import java.util.Map;

/**
 * One way through a flow: from a source to some targets that share a row, or to a step's second
 * input. Deletes are traced along each line as if it were the whole flow.
 *
 * @param source its place among the flow's
 * @param stages for each stage on the way, by its index, the route that is taken from it or 0
 * @param forks the edges that it takes where a row is copied
 * @param exit the edges at its end
 * @param hidden what the privacy steps on the way hide
 */
record Line(
    int source,
    Map<Integer, Integer> stages,
    List<FlowEdge> forks,
    List<FlowEdge> exit,
    HiddenColumns hidden,
    Deletes deletes) {

  static boolean hasChanges(Source source) {
    return source.readsChanges();
  }

  boolean passes(Stage stage) {
    return stages.containsKey(stage.index());
  }

  /** Whether a row that took these edges at forks may have come this way. */
  boolean fits(List<String> taken) {
    return forks.stream().map(FlowEdge::id).toList().containsAll(taken);
  }

  /** A source's row, as one that has come to the end of this line. */
  Row atEnd(Row row) {
    Row marked = row;
    List<String> taken = Forks.takenBy(row);
    for (FlowEdge fork : forks) {
      marked = taken.contains(fork.id()) ? marked : Forks.copyFor(marked, fork.id());
    }
    return marked;
  }

  /** See {@link Operator#stopsDeletes}. */
  boolean stopsDeletes() {
    return deletes
        .tracer()
        .stages()
        .anyMatch(stage -> stage.action() instanceof Operator operator && operator.stopsDeletes());
  }

  /** Hears what {@link Deletes} finds, and adds what the caller must know of this line. */
  RowListener reportingTo(RowListener listener, HiddenColumns applied) {
    return new ForwardingListener(listener) {
      @Override
      public void deleted(Row row, List<Deletion> deletions) {
        listener.deleted(atEnd(row), deletions, applied);
      }

      @Override
      public void rejected(Row row, Reject reject) {
        listener.rejected(atEnd(row), reject);
      }
    };
  }
}
