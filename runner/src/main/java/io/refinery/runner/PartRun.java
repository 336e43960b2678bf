package io.refinery.runner;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.Tally;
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
import org.jspecify.annotations.Nullable;

/** One part of a source, refined row by row on any thread, and held until its turn comes. */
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
      List<RowSink> sinks,
      RejectSink rejectSink,
      Runnable awaitTurn) {
    this.rejectSink = rejectSink;
    this.awaitTurn = awaitTurn;
    this.plan = plan;
    this.sources = sources;
    this.repeats = repeats;
    written = new long[sinks.size()];
    portions = sinks.stream().map(sink -> Objects.requireNonNull(sink.portion())).toList();
  }

  PartRun through(int source, RowSource.Part part, RunMeter meter) {
    long next = part.firstRow();
    try (RowCursor cursor = part.open()) {
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        long row = next++;
        meter.countRow();
        anyRejected = false;
        reached = false;
        if (reading instanceof Fields fields) {
          plan.runAlone(new Row(fields, new Origin.Numbered(source, row)), this);
        } else if (reading instanceof Reading.Unreadable fault) {
          hold(RejectSink.Rejected.unreadable(source, row, fault, cursor));
        }
        tally.read(1);
        tally.end(Tally.Fate.of(reached, anyRejected), 1);
      }
    }
    meter.countWritten(written);
    return this;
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
