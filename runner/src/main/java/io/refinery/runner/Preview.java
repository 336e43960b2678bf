package io.refinery.runner;

import io.refinery.connectors.RowSink;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.plan.FlowNode;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Row;
import io.refinery.runner.spill.SpillSpace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What a plan makes of the first records of each source. It is held in memory, and nothing is
 * written.
 *
 * @param rowsByTarget the rows for each of the flow's targets, or for the one of a flow with none
 * @param rows each refined row once, whichever targets it goes to
 */
public record Preview(
    List<Row> rows,
    List<List<Row>> rowsByTarget,
    List<RejectSink.Rejected> rejects,
    Counts counts) {
  public static Preview of(Plan plan, RunSources sources, long mostRecords) {
    List<Row> rows = new ArrayList<>();
    List<List<Row>> byTarget =
        Stream.<List<Row>>generate(ArrayList::new).limit(targetsOf(plan)).toList();
    Consumer<Row> toAny = once(rows::add);
    List<RowSink> sinks =
        byTarget.stream().<RowSink>map(own -> new ForwardingSink(toAny.andThen(own::add))).toList();
    List<RejectSink.Rejected> rejects = new ArrayList<>();
    Counts counts =
        new Run(sources, sinks, rejects::add, new RunMeter())
            .through(plan, SpillSpace.ofThisProcess(), mostRecords);
    return new Preview(rows, byTarget, rejects, counts);
  }

  /** Hands over each refined row of the whole source, and holds none. */
  public static void forEachRow(Plan plan, RunSources sources, Consumer<Row> action) {
    List<RowSink> sinks = Collections.nCopies(targetsOf(plan), new ForwardingSink(once(action)));
    new Run(sources, sinks, RejectSink.NONE, new RunMeter())
        .through(plan, SpillSpace.ofThisProcess());
  }

  private static int targetsOf(Plan plan) {
    return plan.graph().nodes(FlowNode.Kind.TARGET).size();
  }

  /** A row comes to its targets one after the other. */
  private static Consumer<Row> once(Consumer<Row> action) {
    Row[] last = new Row[1];
    return row -> {
      if (last[0] != row) {
        last[0] = row;
        action.accept(row);
      }
    };
  }
}
