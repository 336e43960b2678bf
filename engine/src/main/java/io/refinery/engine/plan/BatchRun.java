package io.refinery.engine.plan;

import io.refinery.engine.batch.BatchAction;
import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.batch.SourceBatch;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.step.RowAction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch of a source's records, taken together through as many of a plan's first stages as can
 * work on batches. Each row then goes on alone from where it stopped. It is not for a listener that
 * watches stages, counts edges or holds records to branches.
 */
public final class BatchRun {
  private final Plan plan;
  private final RowBatch rows;

  /** What comes next for a row that has passed so many stages. */
  private final List<Hop> hops = new ArrayList<>();

  /** Runs the stages, on any thread. */
  public BatchRun(Plan plan, int source, SourceBatch records) {
    this.plan = plan;
    rows = new RowBatch(records);
    Hop hop = pastEdges(plan.wiring().entry(source));
    hops.add(hop);
    // Where a filtered row deletes its key, it must be seen whole.
    while (!plan.deleteRouter().followFilters() && hop instanceof Hop.Work work && passes(work)) {
      hop = pastEdges(work.next());
      hops.add(hop);
    }
  }

  public RowBatch rows() {
    return rows;
  }

  /** The targets that each live row goes to, or null unless they have passed every stage. */
  public @Nullable List<Delivery> deliveries() {
    return hops.get(hops.size() - 1) instanceof Hop.Exit exit ? exit.router().toAll() : null;
  }

  /** Takes a row that is not filtered through the other stages, which all work row by row. */
  public void finishAlone(int row, Fields record, Origin origin, RowListener listener) {
    plan.advanceAlone(rows.row(row, record, origin), hops.get(rows.stepsPassed(row)), listener);
  }

  private boolean passes(Hop.Work work) {
    BatchAction action = ((RowAction) work.stage().action()).onBatches();
    return action != null && rows.run(action);
  }

  private static Hop pastEdges(Hop from) {
    Hop hop = from;
    while (hop instanceof Hop.Cross cross) {
      hop = cross.next();
    }
    return hop;
  }
}
