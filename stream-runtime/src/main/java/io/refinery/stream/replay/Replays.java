package io.refinery.stream.replay;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.stored.stream.StoredChoice;
import io.refinery.contracts.stored.stream.StoredOutput;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.contracts.stored.stream.StoredReceipt;
import io.refinery.contracts.stored.stream.StoredRecord;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettlement;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.exchange.ShuffleMessage;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.ledger.Settled;
import io.refinery.stream.record.Buffers;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.Provenance;
import io.refinery.stream.record.ReplayContext;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.DigestMigration;
import io.refinery.stream.state.TaskState;
import io.refinery.stream.version.StreamSource;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Carries out orders to replay or discard a task's open rejects. A reject stays open, and counted
 * as rejected, until the transaction that writes its rows settles it.
 */
public final class Replays {
  /** The way that any record takes through the task. */
  public interface Way {
    /**
     * Works out the record's rows, or throws an {@link UnavailableException}. They set off when
     * this is run.
     */
    Runnable prepare(SourceRecord record, int version);

    void write(SourceRecord source, OutputRecord record);
  }

  /** Live records wait no longer than this for an order, which is given again for the rest. */
  private static final Duration TURN = Duration.ofMillis(200);

  private final TaskContext flow;
  private final Ledger ledger;
  private final RecordRows ending;
  private final StaleReplayGuard staleGuard;
  private final Way way;
  private final ReplaysInFlight away;

  public Replays(
      TaskContext flow,
      TaskState state,
      Ledger ledger,
      RecordRows ending,
      StaleReplayGuard staleGuard,
      Way way) {
    this.flow = flow;
    this.ledger = ledger;
    this.ending = ending;
    this.staleGuard = staleGuard;
    this.way = way;
    away = new ReplaysInFlight(state, ledger, flow.limits());
  }

  public void take(StoredSettlement order) {
    StoredReceipt.Builder receipt = away.begin(order.getId());
    long turnEnds = System.nanoTime() + TURN.toNanos();
    try {
      for (StoredChoice choice : order.getChoices()) {
        if (ending.isEnding(choice.getRow())) {
          receipt.setObstacle("some rows of a rejected record are still on their way");
          break;
        }
        take(choice, order);
        receipt.setTaken(receipt.getTaken() + 1);
        if (System.nanoTime() - turnEnds > 0) {
          break;
        }
      }
    } catch (UnavailableException outage) {
      receipt.setObstacle(outage.getMessage());
    }
    away.release(order.getId());
  }

  /** Hears of each row of a replayed record, when it is that row's turn to be written. */
  public void end(InFlightRow inFlight) {
    if (!inFlight.lastRow()) {
      away.park(inFlight);
      return;
    }
    StoredReject open = requireNonNull(ledger.openReject(inFlight.source().row()));
    String order = requireNonNull(inFlight.source().replayContext().replay());
    away.count(order, finish(open, away.comeBack(inFlight)));
    away.release(order);
  }

  /** A record that is read again ends afresh, so a replay of its old reject would double it. */
  public void supersede(SourceRecord readAgain) {
    for (StoredReject open : ledger.earlierRejectsOf(readAgain)) {
      String source = open.getSource().getSourceName();
      // Another source of the same topic reads the record again for itself.
      boolean isOwn =
          source.equals(readAgain.source())
              || flow.supervision().newest().version().source(source) == null;
      if (isOwn && !away.has(open.getSource().getRow())) {
        settle(open, Settled.SUPERSEDED);
      }
    }
  }

  private void take(StoredChoice choice, StoredSettlement order) {
    StoredReject open = ledger.openReject(choice.getRow());
    if (open == null || open.getAttempts() != choice.getAttempts() || away.has(choice.getRow())) {
      away.count(order.getId(), Settled.SKIPPED);
    } else if (order.getDiscard()) {
      away.count(order.getId(), settle(open, Settled.DISCARDED));
    } else if (!open.getReplayable()) {
      String reason =
          "the record made too many rows to remember which were written, so it cannot be replayed";
      away.count(order.getId(), reopen(open, reason));
    } else if (open.getOnlyUnwritten()) {
      away.count(order.getId(), resendOnly(open, Buffers.bytes(choice.getCorrection())));
    } else {
      start(open, choice, order);
    }
  }

  private Settled resendOnly(StoredReject open, byte @Nullable [] correction) {
    if (correction == null) {
      return settle(open, resend(open));
    }
    StoredOutput row = SinkRefusals.corrected(open, correction);
    if (row == null) {
      return reopen(open, "a refined row is corrected as one JSON object; this reject cannot be");
    }
    StoredReject corrected =
        StoredReject.newBuilder(open)
            .setUnwritten(List.of(row))
            .setOriginal(open.getSource())
            .setSource(SourceRecord.of(open.getSource()).corrected(correction, true).stored())
            .build();
    return settle(corrected, resend(corrected));
  }

  /** Sends the rows that a sink refused to it again. */
  private Settled resend(StoredReject open) {
    SourceRecord source = SourceRecord.of(open.getSource()).with(ReplayContext.OF_REFINED_ROW);
    return write(
        source,
        new RowResult.Refined(open.getUnwritten().stream().map(ShuffleMessage::output).toList()),
        List.of());
  }

  private void start(StoredReject open, StoredChoice choice, StoredSettlement order) {
    SourceRecord record = SourceRecord.of(open.getSource());
    byte[] correction = Buffers.bytes(choice.getCorrection());
    if (correction != null) {
      record =
          (choice.getAsObject() ? Provenance.noted(record, typeOf(record)) : record)
              .corrected(correction, choice.getAsObject());
    }
    ReplayContext replayContext =
        record.replayContext().replayedBy(order.getId(), order.getDatasets());
    Runnable setOff = way.prepare(record.with(replayContext), order.getVersion());
    if (correction != null) {
      StoredRecord original = SourceRecord.of(open.getSource()).with(ReplayContext.NONE).stored();
      ledger.amend(
          open,
          StoredReject.newBuilder(open)
              .setSource(record.stored())
              .setOriginal(open.getOriginal() == null ? original : open.getOriginal())
              .build());
    }
    away.leave(order.getId(), record.row());
    setOff.run();
  }

  /** A correction is JSON, which no longer says what kind of event the record was. */
  private @Nullable String typeOf(SourceRecord record) {
    StreamSource source =
        flow.supervision().newest().version().sourceOf(record.source(), record.topic());
    if (source == null
        || record.value() == null
        || record.isWindow()
        || record.replayContext().corrected()) {
      return null;
    }
    Reading reading =
        flow.formats().reader(source).on(record.topic()).value(record.value(), record.headers());
    return reading instanceof Fields fields
        ? new Row(fields, new Origin.Numbered(record.row())).typeName()
        : null;
  }

  private Settled finish(StoredReject open, List<InFlightRow> rows) {
    List<List<OutputRecord>> outputs =
        rows.stream()
            .map(InFlightRow::result)
            .filter(RowResult.Refined.class::isInstance)
            .map(result -> ((RowResult.Refined) result).outputs())
            .toList();
    WrittenRows written =
        new WrittenRows(DigestMigration.convert(open.getRows(), outputs, EndedRows::digest), rows);
    EndedRows memory = new EndedRows(open.getSource().getRow());
    ReplayContext before = SourceRecord.of(open.getSource()).replayContext();
    memory.addVisits(before.visits());
    Set<Settled> outcomes = new HashSet<>();
    if (!open.getUnwritten().isEmpty()) {
      resend(open);
    }
    StoredReason why = null;
    for (int i = 0; i < rows.size(); i++) {
      InFlightRow row = rows.get(i);
      long digest = written.digestOf(i);
      if (digest == EndedRows.NOT_WRITTEN && row.result() instanceof RowResult.Refined refined) {
        Settled outcome = write(row.source(), refined, open.getTargets());
        outcomes.add(outcome);
        digest = outcome == Settled.OUT ? EndedRows.digest(refined.outputs()) : digest;
      } else if (digest == EndedRows.NOT_WRITTEN
          && row.result() instanceof RowResult.Rejected rejected) {
        why = why == null ? rejected.stored() : why;
      }
      memory.add(row, digest);
    }
    if (why == null) {
      Settled unwritten =
          outcomes.contains(Settled.SUPERSEDED) ? Settled.SUPERSEDED : Settled.FILTERED;
      boolean isOut =
          outcomes.contains(Settled.OUT) || (unwritten == Settled.FILTERED && wasWritten(open));
      return settle(open, isOut ? Settled.OUT : unwritten);
    }
    written.unmatched().forEach(memory::addUnplaced);
    StoredReject.Builder again = memory.addedTo(open);
    // Where this version ends the record early, the rows keep the places that they first had.
    if (!outcomes.contains(Settled.OUT)
        && again.getOtherBranchWrote() == open.getOtherBranchWrote()) {
      again.setRows(open.getRows());
    }
    return reopen(
        open, again.setUnwritten(List.of()).setWhy(why).setVersion(rows.get(0).version()));
  }

  private Settled write(SourceRecord source, RowResult.Refined row, List<String> onlyTo) {
    List<OutputRecord> due =
        row.outputs().stream()
            .filter(to -> onlyTo.isEmpty() || onlyTo.contains(to.topic()))
            .toList();
    List<OutputRecord> news =
        due.stream().filter(to -> !staleGuard.supersede(source.row(), to)).toList();
    news.forEach(record -> way.write(source, record));
    if (due.isEmpty() && !onlyTo.isEmpty()) {
      return Settled.FILTERED;
    }
    return news.isEmpty() && !due.isEmpty() ? Settled.SUPERSEDED : Settled.OUT;
  }

  private Settled reopen(StoredReject open, String reason) {
    StoredReason why = StoredReason.newBuilder(open.getWhy()).setReason(reason).build();
    return reopen(open, StoredReject.newBuilder(open).setWhy(why));
  }

  private Settled reopen(StoredReject open, StoredReject.Builder again) {
    ledger.amend(open, again.setAttempts(open.getAttempts() + 1).build());
    return Settled.REJECTED;
  }

  private Settled settle(StoredReject open, Settled how) {
    ledger.settle(open, how, how == Settled.OUT || wasWritten(open), flow.clock().millis());
    return how;
  }

  /** Whether some row of the record, or some target, got through the first time. */
  private boolean wasWritten(StoredReject open) {
    int lacking = open.getTargets().size();
    return open.getOtherBranchWrote()
        || (lacking > 0 && lacking < flow.supervision().newest().targets().size())
        || open.getRows().stream().anyMatch(digest -> digest != EndedRows.NOT_WRITTEN);
  }
}
