package io.refinery.runner;

import io.refinery.connectors.Parallel;
import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.Repeat;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.value.Failure;
import io.refinery.runner.spill.SpillFailure;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.runner.spill.SpillingWorkspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A plan run to the end of its sources, one after the other. Its caller opens, commits and closes
 * what it uses.
 */
public final class Run {
  private final RunSources sources;
  private final List<RowSink> sinks;
  private final RejectSink rejects;
  private final RunMeter meter;
  private long totalsWritten;
  private List<Counts> bySource = List.of();

  /** There is one sink for each of the flow's targets, or one if it has none. */
  public Run(RunSources sources, List<RowSink> sinks, RejectSink rejects, RunMeter meter) {
    this.meter = meter;
    this.sources = sources;
    this.sinks = List.copyOf(sinks);
    this.rejects = rejects;
  }

  /** Throws a {@link DataFailure} if the run cannot reach the end. */
  public Counts through(Plan plan, SpillSpace space) {
    Map<Integer, List<RowSource.Part>> parts = new LinkedHashMap<>();
    sources.places().forEach(place -> parts.put(place, sources.get(place).parts()));
    boolean rowByRow =
        plan.stages().stream().allMatch(stage -> stage.action() instanceof RowAction);
    return parts.values().stream().anyMatch(each -> each.size() > 1)
            && rowByRow
            && sinks.stream().allMatch(sink -> sink.portion() != null)
        ? inParts(plan, parts)
        : through(plan, space, Long.MAX_VALUE);
  }

  /** What became of each source's records, once the run has ended. */
  List<Counts> bySource() {
    return bySource;
  }

  /** What ends a run in which a step with {@code on_error: fail} could not handle a row. */
  public static DataFailure stopped(Row row, Reject reject, Plan plan) {
    return RowProcessor.stopped(row, reject, plan, null);
  }

  /** How many rows that are of no one record, such as an aggregate's, the targets have taken. */
  long totalsWritten() {
    return Math.max(0, totalsWritten);
  }

  /** No row depends on another, so each part of the source is a run of its own. */
  private Counts inParts(Plan plan, Map<Integer, List<RowSource.Part>> parts) {
    List<Counts> counts = new ArrayList<>(Collections.nCopies(sources.size(), Counts.NONE));
    Function<Row, @Nullable Repeat> repeats = sources.repeatsIn(plan);
    Queue<List<RowSink.Portion>> spare = new ConcurrentLinkedQueue<>();
    meter.beginRefining();
    parts.forEach(
        (source, own) ->
            Parallel.inTurns(
                own,
                (part, awaitTurn) ->
                    new PartRun(
                            plan,
                            sources,
                            repeats,
                            Objects.requireNonNullElseGet(spare.poll(), this::newPortions),
                            rejects,
                            awaitTurn)
                        .through(source, part, meter),
                done -> {
                  counts.set(source, counts.get(source).plus(done.finish()));
                  spare.add(done.portions());
                }));
    sources.types().confirm();
    meter.beginFinishing();
    return total(counts);
  }

  private List<RowSink.Portion> newPortions() {
    return sinks.stream().map(sink -> Objects.requireNonNull(sink.portion())).toList();
  }

  /** As if each source ended after this many records. */
  Counts through(Plan plan, SpillSpace space, long mostRecords) {
    sources.types().confirm();

    try (SpillingWorkspace workspace = new SpillingWorkspace(space, sources.readers())) {
      sinks.forEach(sink -> sink.start(workspace));
      OrderedRejects held = new OrderedRejects(workspace);
      RowProcessor refining = new RowProcessor(plan, sources, workspace, new ToSinks(plan, held));
      long[] unreadable = new long[sources.size()];
      meter.beginRefining();
      for (int source : sources.places()) {
        unreadable[source] = read(source, refining, held, mostRecords);
      }
      meter.beginFinishing();
      List<Counts> counts = refining.finish();
      held.passTo(rejects);
      return total(
          IntStream.range(0, unreadable.length)
              .mapToObj(
                  source ->
                      counts
                          .get(source)
                          .plus(new Counts(unreadable[source], 0, 0, unreadable[source], 0)))
              .toList());
    } catch (SpillFailure failure) {
      throw new DataFailure(String.valueOf(failure.getMessage()));
    }
  }

  /** Gives the number of records that could not be read. */
  private long read(int source, RowProcessor refining, OrderedRejects held, long mostRecords) {
    long row = 0;
    long unreadable = 0;
    try (RowCursor cursor = sources.get(source).open()) {
      for (Reading reading = cursor.next();
          reading != null && row < mostRecords;
          reading = cursor.next()) {
        row++;
        meter.countRows(1);
        if (reading instanceof Fields fields) {
          refining.add(new Row(fields, new Origin.Numbered(source, row)));
        } else if (reading instanceof Reading.Unreadable fault) {
          unreadable++;
          held.add(RejectSink.Rejected.unreadable(source, row, fault, cursor.text()));
        }
      }
    }
    return unreadable;
  }

  private Counts total(List<Counts> counts) {
    bySource = List.copyOf(counts);
    return counts.stream().reduce(Counts.NONE, Counts::plus);
  }

  private final class ToSinks implements RowProcessor.Ends {
    private final Plan plan;
    private final OrderedRejects held;
    private final long[] written = new long[sinks.size()];

    ToSinks(Plan plan, OrderedRejects held) {
      this.plan = plan;
      this.held = held;
    }

    @Override
    public @Nullable Reject deliver(Row row, List<Delivery> deliveries) {
      Reject reject = null;
      for (Delivery delivery : deliveries) {
        Failure failure = sinks.get(delivery.target()).write(row, delivery);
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
      held.add(RejectSink.Rejected.of(row, reject, plan, sources));
    }
  }
}
