package io.refinery.runner;

import io.refinery.connectors.DataFailure;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.plan.BoundedRun;
import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Values;
import io.refinery.engine.workspace.Workspace;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Takes source rows through a plan, and counts what becomes of them. */
final class RowProcessor {
  /** Where rows end up. */
  interface Ends {
    /** Writes the row to its targets, or says why one could not hold it. */
    @Nullable Reject deliver(Row row, List<Delivery> deliveries);

    void delete(Row row, Deletion deletion);

    void truncate(Row event, int target);

    void reject(Row row, Reject reject);

    /** Writes the rows that targets have held back, some of which they may yet refuse. */
    default void flush(BiConsumer<Row, Reject> refused) {}
  }

  private final Ends ends;
  private final BoundedRun run;
  private final RecordFates fates;
  private long in;

  RowProcessor(Plan plan, Workspace workspace, Ends ends) {
    this.ends = ends;
    fates = new RecordFates(workspace);
    run = new BoundedRun(plan, workspace, new Counting());
  }

  void add(Row row) {
    in++;
    run.add(row);
  }

  /** Ends the input, and counts the rows that were added. */
  Counts finish() {
    run.finish();
    ends.flush(new Counting()::rejected);
    return fates.finish(in);
  }

  static DataFailure stopped(Row row, Reject reject) {
    String column = reject.column() == null ? "" : ", column " + Values.quote(reject.column());
    return new DataFailure(
        "%s %d%s: %s; step \"%s\" has on_error: fail, so the run has stopped"
            .formatted(
                row.origin().isRecord() ? "row" : "aggregated row",
                row.origin().row(),
                column,
                reject.reason(),
                reject.step()));
  }

  private final class Counting implements BoundedRun.Listener {
    @Override
    public void refined(Row row, List<Delivery> deliveries) {
      Reject reject = ends.deliver(row, deliveries);
      fates.reached(row.origin());
      if (reject != null) {
        rejected(row, reject);
      }
    }

    @Override
    public void deleted(Row row, List<Deletion> deletions) {
      deletions.forEach(deletion -> ends.delete(row, deletion));
      fates.reached(row.origin());
    }

    @Override
    public void truncated(Row row, List<Integer> targets) {
      targets.forEach(target -> ends.truncate(row, target));
      fates.reached(row.origin());
    }

    @Override
    public void aggregated(Row row) {
      fates.reached(row.origin());
    }

    @Override
    public void filtered(Row row) {}

    @Override
    public void rejected(Row row, Reject reject) {
      fates.rejected(row.origin());
      ends.reject(row, reject);
    }

    @Override
    public void failed(Row row, Reject reject) {
      throw stopped(row, reject);
    }
  }
}
