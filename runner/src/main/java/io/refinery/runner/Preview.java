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
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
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
    List<List<Row>> byTarget =
        Stream.<List<Row>>generate(ArrayList::new).limit(Math.max(1, targets)).toList();
    Consumer<Row> toAny = once(rows::add);
    List<RowSink> sinks =
        byTarget.stream().<RowSink>map(own -> new Passing(toAny.andThen(own::add))).toList();
    List<Rejected> rejects = new ArrayList<>();
    Counts counts =
        new Run(
                source,
                sinks,
                (row, reject, record) -> rejects.add(new Rejected(row, reject, record)))
            .through(plan, SpillSpace.ofThisProcess(), mostRecords);
    return new Preview(rows, byTarget, rejects, counts);
  }

  /** Hands over each refined row of the whole source, and holds none. */
  public static void forEachRow(Plan plan, int targets, RowSource source, Consumer<Row> action) {
    List<RowSink> sinks = Collections.nCopies(Math.max(1, targets), new Passing(once(action)));
    new Run(source, sinks, (row, reject, record) -> {}).through(plan, SpillSpace.ofThisProcess());
  }

  /** Hands over each reject of the whole source, for a plan without targets. */
  public static void forEachReject(Plan plan, RowSource source, RejectSink rejects) {
    new Run(source, List.of(new Passing(row -> {})), rejects)
        .through(plan, SpillSpace.ofThisProcess());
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

  private record Passing(Consumer<Row> action) implements RowSink {
    @Override
    public @Nullable Failure write(Row row) {
      action.accept(row);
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
