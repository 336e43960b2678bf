package io.refinery.stream.operator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.refinery.contracts.Limits;
import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.KeyReleases;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.Repeat;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.plan.StreamListener;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Redaction;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowCodec;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.EventTime;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.TimeColumn;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Failure;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.exchange.CarriedRow;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.format.JsonColumns;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.record.Provenance;
import io.refinery.stream.record.RecordLimits;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.time.TimedStep;
import io.refinery.stream.time.WatermarkGenerator;
import io.refinery.stream.version.KeyedStep;
import io.refinery.stream.version.ReadyVersion;
import io.refinery.stream.version.StreamSource;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one version's plan for one task. It only works out what becomes of each row, so that a
 * record which meets an outage or fails the flow halfway leaves no trace.
 */
public final class PlanRunner {

  private static final long MILLIS_AHEAD = TimeUnit.MINUTES.toMillis(Limits.WINDOW_MINUTES_AHEAD);
  private static final Instant YEAR_ZERO = Instant.parse("0000-01-01T00:00:00Z");

  private final ReadyVersion ready;
  private final SourceReaders readers;

  /** How many edges are counted: none in a flow of one line. */
  private final int edges;

  private final OutputWriter outputs;
  private final Clock clock;
  private final int mostBytes;
  private final RowCodec codec = new RowCodec();
  private final JsonRowReader corrections = new JsonRowReader();
  private final Map<String, KeyedStep> byStateId = new LinkedHashMap<>();

  // By the stage, as each row asks for them.
  private final @Nullable KeyedStep[] steps;
  private final String[] madeTopics;
  private final String[] feeds;

  private final Map<String, KeyedStep> byMadeTopic = new HashMap<>();
  private final Map<String, TimedStep> timedSteps;
  private final List<KeyReleases> releases;
  private final MadeRecords madeRecords = new MadeRecords(this);
  private final Map<String, Boolean> rememberedBelow = new HashMap<>();
  private final Map<String, StreamSource> firstSources = new HashMap<>();

  PlanRunner(ReadyVersion ready, TaskContext flow) {
    this.ready = ready;
    clock = flow.clock();
    mostBytes = flow.limits().record();
    RecordFormats formats = flow.formats();
    readers = new SourceReaders(ready.version(), formats);
    edges = ready.plan().graph().isLine() ? 0 : ready.plan().graph().edges().size();
    outputs = new OutputWriter(ready, JsonColumns.over(formats, ready.plan().observations()));
    Map<Integer, KeyedStep> keyedSteps = KeyedStep.byStage(ready);
    releases = KeyReleases.of(ready.plan());
    steps = new KeyedStep[ready.plan().stages().size()];
    madeTopics = new String[steps.length];
    feeds = new String[steps.length];
    keyedSteps.forEach(
        (stage, step) -> {
          steps[stage] = step;
          madeTopics[stage] = MadeRecords.topicOf(step);
          feeds[stage] = TimedStep.feedOf(step.stateId());
          byStateId.put(step.stateId(), step);
          byMadeTopic.put(madeTopics[stage], step);
        });
    timedSteps = TimedSteps.of(ready, flow, keyedSteps);
  }

  public ReadyVersion ready() {
    return ready;
  }

  public Collection<KeyedStep> keyedSteps() {
    return byStateId.values();
  }

  @Nullable KeyedStep stepOf(String stateId) {
    return byStateId.get(stateId);
  }

  Collection<TimedStep> timedSteps() {
    return timedSteps.values();
  }

  @Nullable TimedStep timedStep(String stateId) {
    return timedSteps.get(stateId);
  }

  boolean isRememberedBelow(KeyedStep step) {
    return rememberedBelow.computeIfAbsent(
        step.stateId(),
        id ->
            ready.plan().stagesAfter(step.stage()).stream()
                .anyMatch(stage -> steps[stage.index()] != null));
  }

  /** The source that a row counts as being of, if the step makes it of many. */
  StreamSource firstSourceOf(KeyedStep step) {
    return firstSources.computeIfAbsent(
        step.stateId(),
        id ->
            ready
                .version()
                .sources()
                .get(Collections.min(ready.plan().sourcesOf(step.stage(), 0))));
  }

  /** See {@link RecordLimits#record}. */
  int mostBytes() {
    return mostBytes;
  }

  /** See {@link MadeRecords#topicOf}. */
  String madeTopicOf(KeyedStep step) {
    return madeTopics[step.stage().index()];
  }

  MadeRecords madeRecords() {
    return madeRecords;
  }

  SourceReader readerOf(SourceRecord record) {
    return sourceOf(record).reader();
  }

  RecordOrigin originOf(SourceRecord record) {
    return sourceOf(record).originOf(record);
  }

  /** A row that an operator holds may outlive its source. */
  private SourceReaders.Bound sourceOf(SourceRecord record) {
    return requireNonNullElse(readers.of(record), readers.first());
  }

  KeyedStep stepOf(RowResult.Waiting waiting) {
    return stepAt(waiting.stage());
  }

  public KeyedStep stepAt(int stage) {
    return requireNonNull(steps[stage]);
  }

  public boolean joinsInputs() {
    return timedSteps.values().stream().anyMatch(step -> step.inputs().size() > 1);
  }

  public List<KeyReleases> releases() {
    return releases;
  }

  /** Takes a source record as far as it can go without state. */
  Run start(SourceRecord source) {
    Run run = new Run(source, true);
    if (readers.of(source) == null) {
      run.unreadable(SourceReaders.lackOf(source));
    } else if (source.oversize() > 0) {
      run.unreadable(
          "the record has %d bytes, and the limit is %d".formatted(source.oversize(), mostBytes));
    } else if (source.value() == null && source.isWindow()) {
      run.unreadable("the deletion of a group cannot be replayed; discard it");
    } else if (source.value() == null) {
      ready.plan().tombstone(run.origin, run);
    } else if (run.read(source.value()) instanceof Fields fields) {
      run.begin(fields);
      Row row = new Row(fields, run.origin);
      KeyedStep maker = makerOf(source);
      if (!source.isWindow()) {
        ready.plan().run(row, run);
      } else if (maker == null) {
        run.unreadable("the step that made this row is no longer in the flow");
      } else {
        ready.plan().follow(row, maker.stage(), maker.action().restore(row), run);
      }
    }
    return run.finish();
  }

  /** Takes a row through the operator at which it waits, and as far on as it can go. */
  Run resume(SourceRecord source, RowResult.Waiting waiting, OperatorHost host) {
    Run run = new Run(source, waiting.alone());
    if (waiting.isRelease()) {
      host.values().release(stepOf(waiting), waiting.key());
      run.results.add(RowResult.RELEASED);
      return run;
    }
    Row atHand = waiting.row().row();
    Row row = atHand == null ? run.decode(waiting) : RowCodec.copy(atHand, run.origin);
    if (row != null) {
      run.process(new OperatorCall(host, this, stepOf(waiting), waiting.key()), waiting, row);
    }
    return run.finish();
  }

  /**
   * Takes those of the rows that a call has emitted which pass the test through the steps below.
   */
  Emission follow(OperatorCall call, Predicate<MadeRow> wanted) {
    List<Run> runs = new ArrayList<>(call.made().size());
    for (MadeRecords.Made made : call.made()) {
      if (wanted.test(made.row())) {
        runs.add(follow(call.step(), made));
      }
    }
    return new Emission(call, runs);
  }

  private Run follow(KeyedStep step, MadeRecords.Made made) {
    SourceRecord record = made.record();
    long size = TopicConstraints.sizeOf(record.key(), record.value(), record.headers());
    if (size > mostBytes) {
      return start(record.withoutContents(size));
    }
    Run run = new Run(record, true);
    TimedStep timed = timedSteps.get(step.stateId());
    Row row = madeRecords.rowOf(made, run.origin, timed != null && !timed.followers().isEmpty());
    Correction correction = Correction.of(made.row(), step.stage(), ready);
    if (!correction.replaced().isEmpty()) {
      run.results.add(
          outputs.ofDeletions(
              record, new Origin.Made(record.offset()), correction.replaced(), clock.millis()));
    }
    run.correction = correction;
    run.isMadeByTime = timed != null;
    if (made.row().deletes()) {
      ready.plan().deleteAfter(row, step.stage(), run);
    } else {
      ready.plan().follow(row, step.stage(), made.row().outcome(), run);
    }
    if (run.results.isEmpty()) {
      run.filtered(row);
    }
    return run.finish();
  }

  /** The step that has made a record. If it was of windows, an edit may have renamed it since. */
  private @Nullable KeyedStep makerOf(SourceRecord record) {
    if (!record.isWindow()) {
      return null;
    }
    KeyedStep named = byMadeTopic.get(record.topic());
    if (named != null || !MadeRecords.isOfWindow(record)) {
      return named;
    }
    List<KeyedStep> windows = keyedSteps().stream().filter(KeyedStep::hasWindows).toList();
    return windows.size() == 1 ? windows.get(0) : null;
  }

  /** What became of one record, or of one shuffled row. */
  public final class Run implements StreamListener, Attempt {
    private SourceRecord source;
    private final RecordOrigin origin;
    private final SourceReader reader;
    private final @Nullable Branching branching;
    private final boolean wasAlone;
    private final List<RowResult> results = new ArrayList<>(1);
    private @Nullable Emission emission;
    private @Nullable Reject failure;
    private Correction correction = Correction.NONE;
    private @Nullable Fields input;
    private boolean hasDeleted;
    private boolean isMadeByTime;
    private List<Integer> truncatedTargets = List.of();

    private Run(SourceRecord source, boolean wasAlone) {
      this.source = source;
      this.wasAlone = wasAlone;
      SourceReaders.Bound bound = sourceOf(source);
      origin = bound.originOf(source);
      reader = bound.reader();
      branching =
          edges == 0 && source.replayContext().repeated().isEmpty()
              ? null
              : new Branching(ready.plan(), source.replayContext(), edges);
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

    /** The place of the record's source in the flow. */
    public int sourcePlace() {
      return origin.source();
    }

    @Override
    public long @Nullable [] edgeCounts() {
      return branching == null ? null : branching.edgeCounts();
    }

    @Override
    public @Nullable Repeat repeat() {
      return branching == null ? null : branching.repeat();
    }

    private void add(Row row, RowResult result) {
      if (branching != null) {
        branching.ended(results.size(), row);
      }
      results.add(result);
    }

    /** The row as it came, if this is the start of a record that has one. */
    public @Nullable Row sourceRow() {
      return input == null ? null : new Row(input, origin);
    }

    public @Nullable ChangeEvent change() {
      return input instanceof ChangeEvent change ? change : null;
    }

    /** Whether a step that goes by time has made the record, and no operator waits for its rows. */
    public boolean isFinalByTime() {
      for (RowResult result : results) {
        if (result instanceof RowResult.Waiting) {
          return false;
        }
      }
      return isMadeByTime;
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
      if (emission != null && mayBeReplayed(emission.call().step())) {
        from = source.with(emission.call().addedTo(source.replayContext()));
      }
      List<InFlightRow> inFlightRows = new ArrayList<>(results.size());
      for (int i = 0; i < results.size(); i++) {
        RowResult result = results.get(i);
        boolean goesOn = result instanceof RowResult.Waiting || source.replayContext().isReplay();
        SourceRecord own = from;
        if (branching != null) {
          own = from.with(branching.contextOf(i, from.replayContext(), goesOn));
        } else if (goesOn && results.size() > 1) {
          own = from.with(from.replayContext().ofRow(i));
        }
        inFlightRows.add(
            new InFlightRow(own, version(), endsRecord && i == results.size() - 1, result));
      }
      return inFlightRows;
    }

    @Override
    public @Nullable String failure() {
      if (failure == null) {
        return emission == null ? null : emission.failure();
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
      emission = emission == null ? null : emission.withFailureAsReject();
      return this;
    }

    /** Changes the operator's state, and sets off the rows that it has emitted. */
    public void keepState(Consumer<Run> setOff) {
      if (emission != null) {
        emission.keep(setOff);
      }
    }

    @Override
    public void refined(Row row, List<Delivery> wanted) {
      List<Delivery> deliveries = correction.due(wanted, Delivery::target);
      Redaction redaction = row.origin().redaction();
      SourceRecord seen = RecordOrigin.asSeen(source, reader);
      add(
          row,
          redaction.isEmpty()
              ? outputs.ofRow(seen, row, deliveries, clock.millis())
              : RedactedRecord.write(
                  seen,
                  redaction,
                  reader,
                  hidden -> outputs.ofRow(hidden, row, deliveries, clock.millis())));
    }

    @Override
    public void deleted(Row row, List<Deletion> wanted) {
      deleted(row, wanted, ready.plan().hidden());
    }

    @Override
    public void deleted(Row row, List<Deletion> wanted, HiddenColumns onTheWay) {
      hasDeleted = true;
      List<Deletion> deletions = correction.due(wanted, Deletion::target);
      SourceRecord seen = RecordOrigin.asSeen(source, reader);
      if (ready.plan().hidden().isEmpty()) {
        add(row, outputs.ofDeletions(seen, origin, deletions, clock.millis()));
        return;
      }
      // A row that is filtered has been through some of the privacy steps, and a delete through
      // none.
      Redaction redaction = row.origin().redaction().and(onTheWay.ofDelete(row.fields(), origin));
      add(
          row,
          RedactedRecord.write(
              seen,
              redaction,
              reader,
              hidden ->
                  outputs.ofDeletions(hidden, redaction.over(origin), deletions, clock.millis())));
    }

    @Override
    public void truncated(Row row, List<Integer> targets) {
      truncatedTargets =
          Stream.concat(truncatedTargets.stream(), targets.stream()).distinct().toList();
      add(row, RowResult.COUNTED);
    }

    @Override
    public void filtered(Row row) {
      add(row, RowResult.FILTERED);
    }

    @Override
    public void filteredAt(Row row, Stage stage) {
      add(row, new RowResult.Filtered(shortened(stage.id())));
    }

    @Override
    public void rejected(Row row, Reject reject) {
      String value = reject.column() == null ? null : new Slot(reject.column()).text(row);
      add(row, new RowResult.Rejected(reject, value == null ? null : shortened(value)));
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
      KeyedStep step = stepAt(stage.index());
      EventTime eventTime = step.action().eventTime();
      Instant time = eventTime == null ? null : step.action().time(row, input);
      StoredMark mark = null;
      if (eventTime != null && time != null) {
        TimeColumn column = eventTime.columns().get(input);
        String fault = faultOf(time, column);
        if (fault != null) {
          rejected(row, new Reject(stage.id(), column.name(), fault));
          return;
        }
        KeyedStep maker = makerOf(source);
        String feed = maker == null ? source.topic() : feeds[maker.stage().index()];
        long millis = time.toEpochMilli();
        mark =
            WatermarkGenerator.markOf(
                step.stateId(), input, version(), feed, millis, MadeRecords.madeAt(row, millis));
      }

      add(
          row,
          new RowResult.Waiting(
              stage.index(),
              input,
              key,
              new CarriedRow(row.copy(), codec),
              row.fields() != null,
              wasAlone,
              mark));
    }

    private void process(OperatorCall call, RowResult.Waiting waiting, Row row) {
      Stage stage = call.step().stage();
      Outcome outcome = call.process(source, waiting, row);
      emission = follow(call, made -> true);
      if (outcome == Outcome.HELD) {
        add(row, RowResult.COUNTED);
      } else if (outcome instanceof Outcome.Late late) {
        rejected(row, new Reject(stage.id(), late.column(), late.reason()));
      } else {
        ready.plan().follow(row, stage, outcome, this);
      }
    }

    /** Whether the record may come again after the keyed step has taken this row. */
    private boolean mayBeReplayed(KeyedStep visited) {
      RowResult first = results.get(0);
      if (first instanceof RowResult.Rejected rejected) {
        return !rejected.reject().step().equals(visited.stage().id());
      }
      return !wasAlone || results.size() > 1 || first instanceof RowResult.Waiting;
    }

    /** Null if its record has turned out unreadable. */
    private @Nullable Row decode(RowResult.Waiting waiting) {
      Reading record = waiting.hasInput() ? read(requireNonNull(source.value())) : null;
      return record instanceof Reading.Unreadable
          ? null
          : codec.read(new ByteSource(waiting.row().changes()), (Fields) record, origin);
    }

    private Reading read(byte[] value) {
      Reading reading;
      if (source.isWindow()) {
        reading = Provenance.typed(corrections.read(value), source);
      } else if (source.replayContext().corrected()) {
        reading = reader.corrected(Provenance.typed(corrections.read(value), source));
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
        if (branching != null) {
          branching.clear();
        }
        emission = null;
        failure = null;
        unreadable("the key cannot be read: " + keyFault.reason());
      }
      if (results.size() > 1) {
        SharedKeys.reject(results, ready.targets());
      }
      boolean areSeveral =
          results.size() > 1
              && results.stream().filter(each -> !(each instanceof RowResult.Filtered)).count() > 1;
      for (int i = 0; i < results.size(); i++) {
        if (results.get(i) instanceof RowResult.Rejected rejected) {
          results.set(i, new RowResult.Rejected(shortened(rejected.reject()), rejected.value()));
        } else if (areSeveral && results.get(i) instanceof RowResult.Waiting row) {
          results.set(i, row.amongOthers());
        }
      }
      return this;
    }
  }

  /** One row from a wrong clock must not close the windows of all the others. */
  private @Nullable String faultOf(Instant time, TimeColumn column) {
    if (time.isBefore(YEAR_ZERO)) {
      return "the time is before the year 0";
    }
    return !column.isOfVersions()
            && time.isAfter(Instant.ofEpochMilli(clock.millis() + MILLIS_AHEAD))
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

  static String shortened(String text) {
    return text.length() > Limits.REJECT_NOTE_LENGTH
        ? text.substring(0, Limits.REJECT_NOTE_LENGTH) + "…"
        : text;
  }
}
