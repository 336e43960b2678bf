package io.refinery.runner;

import io.refinery.connectors.RowSource;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.plan.BoundedRun;
import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.FlowNode;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.Repeat;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Values;
import io.refinery.engine.workspace.Workspace;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
  private final Plan plan;
  private final RunSources read;
  private final Function<Row, @Nullable Repeat> repeats;

  /** By source. */
  private final List<RecordResults> results;

  private final long[] in;

  RowProcessor(Plan plan, RunSources sources, Workspace workspace, Ends ends) {
    this.plan = plan;
    this.ends = ends;
    read = sources;
    repeats = sources.repeatsIn(plan);
    in = new long[sources.size()];
    results = Stream.generate(() -> new RecordResults(workspace)).limit(in.length).toList();
    run = new BoundedRun(plan, workspace, new Counting());
  }

  void add(Row row) {
    in[row.origin().source()]++;
    run.add(row);
  }

  /** Ends the input, and counts the rows that were added, by source. */
  List<Counts> finish() {
    run.finish();
    ends.flush(new Counting()::rejected);
    return IntStream.range(0, in.length)
        .mapToObj(source -> results.get(source).finish(in[source]))
        .toList();
  }

  static DataFailure stopped(
      Row row, Reject reject, Plan plan, RowSource.@Nullable Location location) {
    List<FlowNode> sources = plan.graph().nodes(FlowNode.Kind.SOURCE);
    String source =
        sources.size() > 1 && row.origin().isRecord()
            ? " of " + Values.quote(sources.get(row.origin().source()).id())
            : "";
    String column = reject.column() == null ? "" : ", column " + Values.quote(reject.column());
    return new DataFailure(
        "%s %d%s: %s; step \"%s\" has on_error: fail, so the run has stopped"
            .formatted(
                row.origin().isRecord() ? "row" : "aggregated row",
                location == null ? row.origin().row() : location.row(),
                (location == null ? source : " of " + location.file()) + column,
                reject.reason(),
                reject.step()));
  }

  private final class Counting implements BoundedRun.Listener {
    @Override
    public void refined(Row row, List<Delivery> deliveries) {
      Reject reject = ends.deliver(row, deliveries);
      results.get(row.origin().source()).reached(row.origin());
      if (reject != null) {
        rejected(row, reject);
      }
    }

    @Override
    public void deleted(Row row, List<Deletion> deletions) {
      deletions.forEach(deletion -> ends.delete(row, deletion));
      results.get(row.origin().source()).reached(row.origin());
    }

    @Override
    public void truncated(Row row, List<Integer> targets) {
      targets.forEach(target -> ends.truncate(row, target));
      results.get(row.origin().source()).reached(row.origin());
    }

    @Override
    public void aggregated(Row row) {
      results.get(row.origin().source()).reached(row.origin());
    }

    @Override
    public void filtered(Row row) {}

    @Override
    public void rejected(Row row, Reject reject) {
      results.get(row.origin().source()).rejected(row.origin());
      ends.reject(row, reject);
    }

    @Override
    public void failed(Row row, Reject reject) {
      Origin origin = row.origin();
      throw stopped(
          row,
          reject,
          plan,
          origin.isRecord() ? read.get(origin.source()).locate(origin.row()) : null);
    }

    @Override
    public @Nullable Repeat repeat(Row row) {
      return repeats.apply(row);
    }
  }
}
