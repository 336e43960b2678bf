package io.refinery.stream.operator;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.KeyReleases;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.plan.StreamListener;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Redaction;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowCodec;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.WindowAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Failure;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.format.JsonColumns;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.KeyStates;
import io.refinery.stream.state.StateVisit;
import io.refinery.stream.version.KeyedStep;
import io.refinery.stream.version.ReadyVersion;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs one version's plan for one task. It only works out what becomes of each row, so that a
 * record which meets an outage or fails the flow halfway leaves no trace.
 */
public final class PlanRunner {

  private static final long MILLIS_AHEAD = TimeUnit.MINUTES.toMillis(Limits.WINDOW_MINUTES_AHEAD);
  private static final Instant YEAR_ZERO = Instant.parse("0000-01-01T00:00:00Z");

  private final ReadyVersion ready;
  private final SourceReader reader;
  private final OutputWriter outputs;
  private final Clock clock;
  private final RowCodec codec = new RowCodec();
  private final JsonRowReader corrections = new JsonRowReader();
  private final Map<Integer, KeyedStep> keyedSteps;
  private final int lastKeyedStage;
  private final List<KeyReleases> releases;
  private final @Nullable KeyedStep windowed;

  PlanRunner(ReadyVersion ready, RecordFormats formats, Clock clock) {
    this.ready = ready;
    this.clock = clock;
    reader = formats.reader(ready.version());
    outputs = new OutputWriter(ready, JsonColumns.over(formats, ready.plan().observations()));
    keyedSteps = KeyedStep.byStage(ready);
    releases = KeyReleases.of(ready.plan());
    lastKeyedStage = keyedSteps.keySet().stream().reduce(-1, Math::max);
    windowed = keyedSteps.values().stream().filter(KeyedStep::hasWindows).findFirst().orElse(null);
  }

  public ReadyVersion ready() {
    return ready;
  }

  public Collection<KeyedStep> keyedSteps() {
    return keyedSteps.values();
  }

  /** The step that aggregates by windows. A plan has one at most. */
  @Nullable KeyedStep windowed() {
    return windowed;
  }

  KeyedStep stepOf(RowResult.Waiting waiting) {
    return stepAt(waiting.stage());
  }

  public KeyedStep stepAt(int stage) {
    return requireNonNull(keyedSteps.get(stage));
  }

  public List<KeyReleases> releases() {
    return releases;
  }

  /** Takes a source record as far as it can go without state. */
  Run start(SourceRecord source) {
    Run run = new Run(source, true);
    if (source.oversize() > 0) {
      run.unreadable(
          "the record has %d bytes, and the limit is %d"
              .formatted(source.oversize(), Limits.TOPIC_RECORD_BYTES));
    } else if (source.value() == null) {
      ready.plan().tombstone(run.origin, run);
    } else if (run.read(source.value()) instanceof Fields fields) {
      run.begin(fields);
      Row row = new Row(fields, run.origin);
      if (!source.isWindow()) {
        ready.plan().run(row, run);
      } else if (windowed == null) {
        run.unreadable("this is the row of a window, and the flow has no windows any more");
      } else {
        Outcome typed = ((WindowAction) windowed.action()).restore(row);
        ready.plan().follow(row, windowed.stage(), typed, run);
      }
    }
    return run.finish();
  }

  /** Takes the row of a closed window through the steps after its own. */
  Run follow(SourceRecord made, WindowAction.Result result) {
    Run run = new Run(made, true);
    Row row = result.row().copy(run.origin.with(result.row().origin().constants()));
    Stage stage = requireNonNull(windowed).stage();
    WindowCorrection correction = WindowCorrection.of(result, stage, ready);
    if (!correction.replaced().isEmpty()) {
      run.deleted(row, correction.replaced());
    }
    run.correction = correction;
    ready.plan().follow(row, stage, result.outcome(), run);
    return run.finish();
  }

  /** Takes a row through the keyed step at which it waits, and as far on as it can go. */
  Run resume(SourceRecord source, RowResult.Waiting waiting, KeyStates states, Windows windows) {
    Run run = new Run(source, waiting.alone());
    if (waiting.isRelease()) {
      states.release(stepOf(waiting), waiting.key());
      run.results.add(RowResult.RELEASED);
      return run;
    }
    Reading input = waiting.hasInput() ? run.read(requireNonNull(source.value())) : null;
    if (!(input instanceof Reading.Unreadable)) {
      Row row = codec.read(new ByteSource(waiting.changes()), (Fields) input, run.origin);
      KeyedStep step = stepOf(waiting);
      if (step.hasWindows()) {
        run.count(step, waiting, row, windows);
      } else {
        KeyStates.Visit state = states.visit(step, waiting.key(), row, source.replayContext());
        run.visit = state;
        run.visitedStep = step.stage().id();
        ready.plan().resume(row, step.stage(), state, run);
      }
    }
    return run.finish();
  }

  /** What became of one record, or of one shuffled row. */
  public final class Run implements StreamListener {
    private SourceRecord source;
    private final RecordOrigin origin;
    private final boolean wasAlone;
    private final List<RowResult> results = new ArrayList<>(1);
    private @Nullable StateVisit visit;
    private @Nullable String visitedStep;
    private @Nullable Reject failure;
    private WindowCorrection correction = WindowCorrection.NONE;
    private @Nullable Fields input;
    private boolean hasDeleted;
    private List<Integer> truncatedTargets = List.of();

    private Run(SourceRecord source, boolean wasAlone) {
      this.source = source;
      this.wasAlone = wasAlone;
      origin = new RecordOrigin(source, reader);
    }

    public int version() {
      return ready.number();
    }

    public PlanRunner runner() {
      return PlanRunner.this;
    }

    public SourceRecord source() {
      return source;
    }

    /** The row as it came, if this is the start of a record that has one. */
    public @Nullable Row sourceRow() {
      return input == null ? null : new Row(input, origin);
    }

    public @Nullable ChangeEvent change() {
      return input instanceof ChangeEvent change ? change : null;
    }

    public boolean hasDeleted() {
      return hasDeleted;
    }

    public List<Integer> truncatedTargets() {
      return truncatedTargets;
    }

    private void begin(Fields read) {
      input = read;
      if (read instanceof ChangeEvent change) {
        source = WrittenKeys.stamped(source, change);
      }
    }

    /** One for each row, in order; never none. A row that fails the flow is here as a reject. */
    public List<RowResult> results() {
      return results;
    }

    /** The rows as they go on from here. The state must not have been kept yet. */
    public List<InFlightRow> inFlightRows(boolean endsRecord) {
      SourceRecord from = source;
      if (visit != null && mayBeReplayed()) {
        from = source.with(visit.addedTo(source.replayContext()));
      }
      List<InFlightRow> inFlightRows = new ArrayList<>(results.size());
      for (int i = 0; i < results.size(); i++) {
        RowResult result = results.get(i);
        boolean branches =
            results.size() > 1
                && (result instanceof RowResult.Waiting || source.replayContext().isReplay());
        SourceRecord own = branches ? from.with(from.replayContext().ofRow(i)) : from;
        inFlightRows.add(
            new InFlightRow(own, version(), endsRecord && i == results.size() - 1, result));
      }
      return inFlightRows;
    }

    /** Why a step with {@code on_error: fail} stops the flow, if one does. */
    @Nullable String failure() {
      if (failure == null) {
        return null;
      }
      String column = failure.column() == null ? "" : ", column \"" + failure.column() + "\"";
      // This goes to status, alerts and logs, and a reason may quote what the flow hides.
      String reason =
          ready.plan().hidden().isEmpty()
              ? failure.reason()
              : HiddenColumns.WITHHELD + "; refinery diff shows it to an editor";
      return "step \"%s\"%s failed on the record %s: %s"
          .formatted(failure.step(), column, source.origin(), reason);
    }

    Run withFailureAsReject() {
      failure = null;
      return this;
    }

    public void keepState() {
      if (visit != null) {
        visit.keep();
      }
    }

    @Override
    public void refined(Row row, List<Delivery> wanted) {
      List<Delivery> deliveries = correction.due(wanted, Delivery::target);
      Redaction redaction = row.origin().redaction();
      results.add(
          redaction.isEmpty()
              ? outputs.ofRow(source, row, deliveries, clock.millis())
              : RedactedRecord.write(
                  source,
                  redaction,
                  reader,
                  hidden -> outputs.ofRow(hidden, row, deliveries, clock.millis())));
    }

    @Override
    public void deleted(Row row, List<Deletion> wanted) {
      hasDeleted = true;
      List<Deletion> deletions = correction.due(wanted, Deletion::target);
      // What a target holds then are windows, and no source record's delete is meant for those.
      boolean stopped = windowed != null && !source.isWindow();
      if (stopped || ready.plan().hidden().isEmpty()) {
        results.add(
            stopped ? RowResult.FILTERED : outputs.ofDeletions(source, deletions, clock.millis()));
        return;
      }
      // A row that is filtered has been through some of the privacy steps, and a delete through
      // none.
      Redaction redaction =
          row.origin().redaction().and(ready.plan().hidden().ofDelete(row.fields(), origin));
      results.add(
          RedactedRecord.write(
              source,
              redaction,
              reader,
              hidden -> outputs.ofDeletions(hidden, deletions, clock.millis())));
    }

    @Override
    public void truncated(Row row, List<Integer> targets) {
      truncatedTargets = windowed == null ? targets : List.of();
      results.add(windowed == null ? RowResult.COUNTED : RowResult.FILTERED);
    }

    @Override
    public void filtered(Row row) {
      results.add(RowResult.FILTERED);
    }

    @Override
    public void filteredAt(Row row, Stage stage) {
      results.add(new RowResult.Filtered(shortened(stage.id())));
    }

    @Override
    public void rejected(Row row, Reject reject) {
      int column = reject.column() == null ? Shape.ABSENT : row.shape().find(reject.column());
      String value = column == Shape.ABSENT ? null : row.text(column);
      results.add(new RowResult.Rejected(reject, value == null ? null : shortened(value)));
    }

    @Override
    public void failed(Row row, Reject reject) {
      // A replayed record that fails again just stays open.
      if (failure == null && !source.replayContext().isReplay()) {
        failure = shortened(reject);
      }
      rejected(row, reject);
    }

    @Override
    public void keyed(Row row, Stage stage, int input, byte[] key) {
      StoredMark mark = null;
      if (stage.action() instanceof WindowAction action) {
        Instant time = action.time(row);
        String fault = time == null ? null : faultOf(time);
        if (fault != null) {
          rejected(row, new Reject(stage.id(), action.timeColumn(), fault));
          return;
        } else if (time != null) {
          mark =
              new StoredMark(
                  requireNonNull(windowed).stateId(), version(), time.toEpochMilli(), null, 0L);
        }
      }
      ByteSink changes = new ByteSink(128);
      codec.writeChanges(row, changes);
      results.add(
          new RowResult.Waiting(
              stage.index(), key, changes.toArray(), row.fields() != null, wasAlone, mark));
    }

    /** A replayed row that its windows have counted before is not counted again. */
    private void count(KeyedStep step, RowResult.Waiting waiting, Row row, Windows windows) {
      if (source.replayContext().isReplay()
          && source.replayContext().recall(Windows.visitKey(step)) != null) {
        results.add(RowResult.COUNTED);
        return;
      }

      Windows.Count count =
          windows.count(step, source, waiting, row, step.stage().index() < lastKeyedStage);
      visit = count;
      visitedStep = step.stage().id();
      if (count.outcome() == Outcome.KEEP) {
        results.add(RowResult.COUNTED);
      } else if (count.isLate() && count.outcome() instanceof Outcome.Rejected late) {
        // No edit could open the window again, so this never fails the flow.
        rejected(row, new Reject(visitedStep, late.column(), late.reason()));
      } else {
        ready.plan().follow(row, step.stage(), count.outcome(), this);
      }
    }

    /** Whether the record may come again after the keyed step has taken this row. */
    private boolean mayBeReplayed() {
      RowResult first = results.get(0);
      if (first instanceof RowResult.Rejected rejected) {
        return !rejected.reject().step().equals(visitedStep);
      }
      return !wasAlone || results.size() > 1 || first instanceof RowResult.Waiting;
    }

    private Reading read(byte[] value) {
      Reading reading;
      if (source.isWindow()) {
        reading = corrections.read(value);
      } else if (source.replayContext().corrected()) {
        reading = reader.corrected(corrections.read(value));
      } else {
        reading = reader.value(value, source.headers());
      }
      if (reading instanceof Reading.Unreadable unreadable) {
        unreadable(unreadable.reason());
      }
      return reading;
    }

    private void unreadable(String reason) {
      results.add(RowResult.rejected(Reject.SOURCE, reason));
    }

    private Run finish() {
      Failure keyFault = origin.keyFault();
      if (keyFault != null) {
        results.clear();
        visit = null;
        failure = null;
        unreadable("the key cannot be read: " + keyFault.reason());
      }
      if (results.size() > 1) {
        SharedKeys.reject(results, ready.targets());
      }
      for (int i = 0; i < results.size(); i++) {
        if (results.get(i) instanceof RowResult.Rejected rejected) {
          results.set(i, new RowResult.Rejected(shortened(rejected.reject()), rejected.value()));
        } else if (results.size() > 1 && results.get(i) instanceof RowResult.Waiting row) {
          results.set(i, row.amongOthers());
        }
      }
      return this;
    }
  }

  /** One row from a wrong clock must not close the windows of all the others. */
  private @Nullable String faultOf(Instant time) {
    if (time.isBefore(YEAR_ZERO)) {
      return "the time is before the year 0";
    }
    return time.isAfter(Instant.ofEpochMilli(clock.millis() + MILLIS_AHEAD))
        ? "the time is far ahead of the clock, by more than "
            + Limits.WINDOW_MINUTES_AHEAD
            + " minutes"
        : null;
  }

  /** A reason or a column's name can be as long as the record, which must still fit beside it. */
  private static Reject shortened(Reject reject) {
    String column = reject.column() == null ? null : shortened(reject.column());
    return new Reject(shortened(reject.step()), column, shortened(reject.reason()));
  }

  private static String shortened(String text) {
    return text.length() > Limits.REJECT_NOTE_LENGTH
        ? text.substring(0, Limits.REJECT_NOTE_LENGTH) + "…"
        : text;
  }
}
