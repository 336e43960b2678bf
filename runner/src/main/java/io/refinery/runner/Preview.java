package io.refinery.runner;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Failure;
import io.refinery.runner.spill.SpillSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a plan makes of the first records of a source. It is held in memory, and nothing is written.
 *
 * @param rowsByTarget the rows for each of the flow's targets, or for the one of a flow with none
 * @param rows each refined row once, whichever targets it goes to
 */
public record Preview(
    List<Row> rows, List<List<Row>> rowsByTarget, List<Rejected> rejects, Counts counts) {
  /** A reject, with its record as it came, written as JSON. */
  public record Rejected(long row, Reject reject, String record) {}

  public static Preview of(Plan plan, int targets, RowSource source, long mostRecords) {
    List<Row> rows = new ArrayList<>();
    List<Collecting> sinks =
        Stream.generate(() -> new Collecting(new ArrayList<>(), rows))
            .limit(Math.max(1, targets))
            .toList();
    List<Rejected> rejects = new ArrayList<>();
    Counts counts =
        new Run(
                source,
                List.copyOf(sinks),
                (row, reject, record) -> rejects.add(new Rejected(row, reject, record)))
            .through(plan, SpillSpace.ofThisProcess(), mostRecords);
    return new Preview(rows, sinks.stream().map(Collecting::own).toList(), rejects, counts);
  }

  private record Collecting(List<Row> own, List<Row> all) implements RowSink {
    @Override
    public @Nullable Failure write(Row row) {
      own.add(row);
      if (all.isEmpty() || all.get(all.size() - 1) != row) {
        all.add(row);
      }
      return null;
    }

    @Override
    public void finish() {}

    @Override
    public void commit() {}

    @Override
    public void close() {}
  }
}
