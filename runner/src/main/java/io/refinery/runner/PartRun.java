package io.refinery.runner;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.Tally;
import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.batch.SourceBatch;
import io.refinery.engine.plan.BatchRun;
import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.Repeat;
import io.refinery.engine.plan.RowListener;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One part of a source, refined on any thread, and held until its turn comes. */
final class PartRun implements RowListener {
  /** A join can make a small part into any number of rows. */
  private static final int MOST_HELD_BYTES = 2 << 20;

  private final Plan plan;
  private final RunSources sources;
  private final Function<Row, @Nullable Repeat> repeats;
  private final List<RowSink.Portion> portions;
  private final List<RejectSink.Rejected> rejects = new ArrayList<>();
  private final RejectSink rejectSink;
  private final Runnable awaitTurn;
  private final long[] written;
  private final Tally tally = new Tally();
  private long heldInRejects;
  private boolean anyRejected;

  private boolean reached;

  PartRun(
      Plan plan,
      RunSources sources,
      Function<Row, @Nullable Repeat> repeats,
      List<RowSink.Portion> portions,
      RejectSink rejectSink,
      Runnable awaitTurn) {
    this.rejectSink = rejectSink;
    this.awaitTurn = awaitTurn;
    this.plan = plan;
    this.sources = sources;
    this.repeats = repeats;
    this.portions = portions;
    written = new long[portions.size()];
  }

  /** One for each sink. Once the part has finished they are empty, and can serve another. */
  List<RowSink.Portion> portions() {
    return portions;
  }

  PartRun through(int source, RowSource.Part part, RunMeter meter) {
    long next = part.firstRow();
    // Records that are held to branches must each show which edges they cross.
    List<SourceBatch> batches = sources.areRejects(source) ? null : part.batches();
    if (batches == null) {
      throughRows(source, next, part, meter);
    } else {
      for (SourceBatch batch : batches) {
        through(source, next, new BatchRun(plan, source, batch));
        next += batch.size();
        meter.countRows(batch.size());
      }
    }
    meter.countWritten(written);
    return this;
  }

  private void throughRows(int source, long firstRow, RowSource.Part part, RunMeter meter) {
    long next = firstRow;
    try (RowCursor cursor = part.open()) {
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        long row = next++;
        tally.read(1);
        meter.countRows(1);
        if (reading instanceof Fields fields) {
          plan.runAlone(new Row(fields, new Origin.Numbered(source, row)), this);
        } else if (reading instanceof Reading.Unreadable fault) {
          hold(RejectSink.Rejected.unreadable(source, row, fault, cursor.text()));
        }
        countRecord();
      }
    }
  }

  private void through(int source, long firstRow, BatchRun run) {
    RowBatch rows = run.rows();
    List<Delivery> deliveries = Objects.requireNonNullElse(run.deliveries(), List.of());
    IntConsumer[] writers = new IntConsumer[deliveries.size()];
    boolean writesBatch = writers.length > 0;
    for (int i = 0; writesBatch && i < writers.length; i++) {
      writers[i] = portions.get(deliveries.get(i).target()).writerOf(rows);
      writesBatch = writers[i] != null;
    }
    tally.read(rows.size());
    for (int row = 0; row < rows.size(); row++) {
      if (writesBatch && rows.isLive(row)) {
        write(row, writers, deliveries);
      } else if (rows.isFiltered(row)) {
        countRecord();
      } else {
        finishAlone(run, row, new Origin.Numbered(source, firstRow + row));
      }
    }
  }

  private void write(int row, IntConsumer[] writers, List<Delivery> deliveries) {
    for (int i = 0; i < writers.length; i++) {
      int target = deliveries.get(i).target();
      writers[i].accept(row);
      written[target]++;
      limit(portions.get(target).size());
    }
    reached = true;
    countRecord();
  }

  private void finishAlone(BatchRun run, int row, Origin origin) {
    SourceBatch records = run.rows().records();
    Reading reading = records.read(row);
    if (reading instanceof Fields fields) {
      run.finishAlone(row, fields, origin, this);
    } else if (reading instanceof Reading.Unreadable fault) {
      hold(RejectSink.Rejected.unreadable(origin.source(), origin.row(), fault, records.show(row)));
    }
    countRecord();
  }

  /** Counts the record whose rows have just ended. */
  private void countRecord() {
    tally.end(Tally.RecordResult.of(reached, anyRejected), 1);
    anyRejected = false;
    reached = false;
  }

  /** Writes what is still held, after the parts before. */
  Counts finish() {
    passOn();
    return tally.counts();
  }

  private void passOn() {
    portions.forEach(RowSink.Portion::append);
    rejects.forEach(rejectSink::add);
    rejects.clear();
    heldInRejects = 0;
  }

  private void hold(RejectSink.Rejected reject) {
    anyRejected = true;
    rejects.add(reject);
    heldInRejects += reject.record().length() + reject.reject().reason().length();
    limit(heldInRejects);
  }

  private void limit(long held) {
    if (held > MOST_HELD_BYTES) {
      awaitTurn.run();
      passOn();
    }
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    reached = true;
    Failure refusal = null;
    for (int i = 0; i < deliveries.size(); i++) {
      RowSink.Portion portion = portions.get(deliveries.get(i).target());
      Failure failure = portion.write(row);
      limit(portion.size());
      written[deliveries.get(i).target()] += failure == null ? 1 : 0;
      refusal = failure == null ? refusal : failure;
    }
    if (refusal != null) {
      rejected(row, new Reject(Reject.TARGET, null, refusal.reason()));
    }
  }

  /** Only a table deletes, and it takes no portions. */
  @Override
  public void deleted(Row row, List<Deletion> deletions) {
    reached = true;
  }

  @Override
  public void filtered(Row row) {}

  @Override
  public void rejected(Row row, Reject reject) {
    hold(RejectSink.Rejected.of(row, reject, plan, sources));
  }

  @Override
  public @Nullable Repeat repeat(Row row) {
    return repeats.apply(row);
  }

  @Override
  public void failed(Row row, Reject reject) {
    throw RowProcessor.stopped(row, reject, plan, null);
  }
}
