package io.refinery.runner;

import io.refinery.connectors.DataFailure;
import io.refinery.connectors.Parallel;
import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.runner.spill.SpillFailure;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.runner.spill.SpillingWorkspace;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A plan run to the end of its source. Its caller opens, commits and closes what it uses. */
public final class Run {
  private final RowSource source;
  private final List<RowSink> sinks;
  private final RejectSink rejects;
  private final RunMeter meter;
  private long totalsWritten;

  /** There is one sink for each of the flow's targets, or one if it has none. */
  public Run(RowSource source, List<RowSink> sinks, RejectSink rejects) {
    this(source, sinks, rejects, new RunMeter());
  }

  Run(RowSource source, List<RowSink> sinks, RejectSink rejects, RunMeter meter) {
    this.meter = meter;
    this.source = source;
    this.sinks = List.copyOf(sinks);
    this.rejects = rejects;
  }

  /** Throws a {@link DataFailure} if the run cannot reach the end. */
  public Counts through(Plan plan, SpillSpace space) {
    List<RowSource.Part> parts = source.parts();
    boolean rowByRow =
        plan.stages().stream().allMatch(stage -> stage.action() instanceof RowAction);
    return parts.size() > 1 && rowByRow && sinks.stream().allMatch(sink -> sink.portion() != null)
        ? inParts(plan, parts)
        : through(plan, space, Long.MAX_VALUE);
  }

  /** How many rows that are of no one record, such as an aggregate's, the targets have taken. */
  long totalsWritten() {
    return Math.max(0, totalsWritten);
  }

  /** No row depends on another, so each part of the source is a run of its own. */
  private Counts inParts(Plan plan, List<RowSource.Part> parts) {
    Counts[] all = {Counts.NONE};
    meter.beginRefining();
    Parallel.inTurns(
        parts,
        (part, awaitTurn) ->
            new PartRun(source, sinks, rejects, awaitTurn).through(plan, part, meter),
        done -> all[0] = all[0].plus(done.finish()));
    meter.beginFinishing();
    return all[0];
  }

  /** As if the source ended after this many records. */
  Counts through(Plan plan, SpillSpace space, long mostRecords) {
    try (SpillingWorkspace workspace = new SpillingWorkspace(space, source.reader())) {
      sinks.forEach(sink -> sink.start(workspace));
      OrderedRejects held = new OrderedRejects(workspace);
      Counts counts =
          through(new RowProcessor(plan, workspace, new ToSinks(held)), held, mostRecords);
      held.passTo(rejects);
      return counts;
    } catch (SpillFailure failure) {
      throw new DataFailure(String.valueOf(failure.getMessage()));
    }
  }

  private Counts through(RowProcessor refining, RejectSink held, long mostRecords) {
    long row = 0;
    long unreadable = 0;
    meter.beginRefining();
    try (RowCursor cursor = source.open()) {
      for (Reading reading = cursor.next();
          reading != null && row < mostRecords;
          reading = cursor.next()) {
        row++;
        meter.countRow();
        if (reading instanceof Fields fields) {
          refining.add(new Row(fields, new Origin.Numbered(row)));
        } else if (reading instanceof Reading.Unreadable fault) {
          unreadable++;
          held.add(row, new Reject(Reject.SOURCE, null, fault.reason()), Json.write(cursor.text()));
        }
      }
    }
    meter.beginFinishing();
    Counts counts = refining.finish();
    return new Counts(row, counts.out(), counts.filtered(), counts.rejected() + unreadable, 0);
  }

  static String asItCame(Row row, RowSource source) {
    Fields fields = row.fields();
    return fields == null ? Json.write(row.toObject()) : source.asItCame(fields);
  }

  private final class ToSinks implements RowProcessor.Ends {
    private final RejectSink held;
    private final long[] written = new long[sinks.size()];

    ToSinks(RejectSink held) {
      this.held = held;
    }

    @Override
    public @Nullable Reject deliver(Row row, List<Delivery> deliveries) {
      Reject reject = null;
      for (Delivery delivery : deliveries) {
        Failure failure = sinks.get(delivery.target()).write(row);
        written[delivery.target()] += failure == null ? 1 : 0;
        reject = failure == null ? reject : new Reject(Reject.TARGET, null, failure.reason());
      }
      totalsWritten += reject == null && !row.origin().isRecord() ? 1 : 0;
      return reject;
    }

    /** The row of keys keeps the input, for a reject to show. */
    @Override
    public void delete(Row row, Deletion deletion) {
      if (deletion.key() instanceof Map<?, ?> key) {
        List<String> names = key.keySet().stream().map(String::valueOf).toList();
        Row keys = row.blank(Shape.of(names));
        names.forEach(name -> keys.set(keys.shape().find(name), key.get(name)));
        sinks.get(deletion.target()).delete(keys);
      }
    }

    @Override
    public void truncate(Row event, int target) {
      sinks.get(target).truncate(event);
    }

    @Override
    public void flush(BiConsumer<Row, Reject> refused) {
      for (int place = 0; place < sinks.size(); place++) {
        int target = place;
        sinks
            .get(target)
            .flush(
                (row, reject) -> {
                  written[target]--;
                  totalsWritten -= row.origin().isRecord() ? 0 : 1;
                  refused.accept(row, reject);
                });
      }
      meter.countWritten(written);
    }

    @Override
    public void reject(Row row, Reject reject) {
      held.add(
          row.origin().isRecord() ? row.origin().row() : RejectSink.NO_ROW,
          reject,
          asItCame(row, source));
    }
  }
}
