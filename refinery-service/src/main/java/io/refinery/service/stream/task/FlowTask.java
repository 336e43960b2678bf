package io.refinery.service.stream.task;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.stored.stream.StoredCommand;
import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredMarks;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredRefusal;
import io.refinery.contracts.stored.stream.StoredSettlement;
import io.refinery.contracts.stored.stream.StoredWrittenKey;
import io.refinery.engine.plan.Reject;
import io.refinery.runner.script.ScriptTime;
import io.refinery.service.cluster.AvroCodec;
import io.refinery.service.stream.ledger.Ledger;
import io.refinery.service.stream.ledger.SourceRecord;
import io.refinery.service.stream.topic.Admission;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * One partition's share of a flow: it starts and ends that partition's records, and runs keyed
 * steps for the keys that fall to it. All that it does between two commits is one transaction.
 */
final class FlowTask implements Lines.Exits {
  private static final AvroCodec<StoredMarks> MARKS = new AvroCodec<>(StoredMarks.class);
  private static final byte[] KEY_OF_MARKS = {'m'};

  /** Enough to keep keyed steps busy through the two commits of a trip. */
  private static final int ROWS_AWAY = 20_000;

  private final FlowTopology flow;
  private final int partition;
  private final TaskOutput output;
  private final Refiners refiners;
  private final Ledger ledger;
  private final Lines lines;
  private final Hold hold;
  private final KeyStates states;
  private final Windows windows;
  private final WindowCloser closer;
  private final RecordRows rows;
  private final NewerRows newer;
  private final Replays replays;
  private final Rewind rewind;
  private final Comebacks comebacks;
  private final WrittenKeys written;
  private final Truncations truncations;

  /** Rows whose keys fall to this task skip the shuffle. None is left here at a commit. */
  private final Queue<Shipment> own = new ArrayDeque<>();

  private final SinkRefusals refusals;
  private final Attempts attempts;

  /** The output takes each record with its timestamp. */
  FlowTask(
      FlowTopology flow,
      int partition,
      KeyValueStore<byte[], byte[]> ledgerStore,
      KeyValueStore<byte[], byte[]> stateStore,
      ObjLongConsumer<Outgoing> output) {
    this.flow = flow;
    this.partition = partition;
    this.output = new TaskOutput(flow, output);
    refiners = new Refiners(flow.supervision(), flow.formats(), flow.clock(), stateStore);
    ledger = new Ledger(ledgerStore, flow.source().id());
    lines = new Lines(stateStore, ledger.saved().getLines(), this);
    hold = new Hold(stateStore, ledger.saved());
    states = new KeyStates(stateStore, ledger.saved(), flow.clock());
    windows = new Windows(stateStore, flow);
    closer = new WindowCloser(flow, partition, windows, refiners, this::setOff);
    rows = new RecordRows(stateStore, ledger);
    newer = new NewerRows(stateStore, ledger, flow.supervision());
    replays = new Replays(flow, stateStore, ledger, rows, newer, new ReplayPath());
    comebacks = new Comebacks(flow, states);
    written = new WrittenKeys(stateStore, flow.supervision());
    truncations =
        new Truncations(
            flow, partition, stateStore, ledger.saved(), written, states, new TruncationPath());
    refusals = new SinkRefusals(stateStore, ledger);
    rewind = new Rewind(flow, partition, stateStore, ledger);
    attempts = new Attempts(flow.supervision(), ledger.saved().getFailure());
  }

  void fromSource(
      long offset,
      long timestamp,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Header> fetched) {
    List<Header> headers = rewind.admit(fetched);
    if (headers == null) {
      return;
    }
    long row = ledger.admit(offset);
    String topic = flow.source().name();
    SourceRecord record =
        new SourceRecord(topic, partition, offset, row, timestamp, key, value, headers, 0);
    long size = Admission.sizeOf(key, value, headers);
    if (size > Limits.TOPIC_RECORD_BYTES) {
      record = record.withoutContents(size);
    }
    if (!drainHold() || !start(record)) {
      hold.add(record);
    }
    receiveOwn();
  }

  void jump(Jump jump, List<Header> fetched) {
    if (rewind.admit(fetched) != null) {
      ledger.jump(jump.to(), jump.missed());
    }
  }

  /** The next offset to read from the topic with this id, as of the last commit. */
  OptionalLong savedOffset(String topicId) {
    Long offset = ledger.saved().getOffsets().get(topicId);
    return offset == null ? OptionalLong.empty() : OptionalLong.of(offset);
  }

  void fromShuffle(long offset, byte @Nullable [] key, byte[] value) {
    ledger.passShuffle(offset);
    if (key == null) {
      receive(Shipment.decode(value));
    } else if (Arrays.equals(key, Truncations.KEY_IN_SHUFFLE)) {
      truncations.hear(value);
    } else {
      receive(MARKS.decode(value));
    }
    receiveOwn();
  }

  private void receiveOwn() {
    while (!own.isEmpty()) {
      receive(own.remove());
    }
  }

  private void receive(StoredMarks marks) {
    if (drainHold()) {
      windows.hear(marks);
    } else {
      hold.add(marks);
    }
  }

  private void receive(Shipment shipment) {
    if (shipment.returning()) {
      lines.takeBack(shipment);
    } else if (!drainHold() || !resume(shipment)) {
      hold.add(shipment);
    }
  }

  void fromCommands(StoredCommand command) {
    if (command.getOrder() instanceof StoredSettlement settlement) {
      replays.take(settlement);
    } else if (command.getOrder() instanceof StoredRefusal refusal && refusals.isNews(refusal)) {
      refused(refusal);
    }
    receiveOwn();
  }

  /** A record is not counted until all its rows have ended, so its refusal waits for that. */
  private void refused(StoredRefusal refusal) {
    SourceRecord source = SourceRecord.of(refusal.getSource());
    if (rows.isEnding(source.row())) {
      StoredRefusal later =
          StoredRefusal.newBuilder(refusal).setOffset(SinkRefusals.PUT_OFF).build();
      output.toCommands(new StoredCommand(later), partition);
      return;
    }
    refusals.open(refusal);
    Reject reject =
        new Reject(Reject.TARGET, refusal.getWhy().getColumn(), refusal.getWhy().getReason());
    output.toRejects(new Parcel(source, refusal.getVersion(), true, Fate.FILTERED), reject);
  }

  Rewind.@Nullable Seek seekDue() {
    return rewind.due();
  }

  boolean isCrowded() {
    return !hold.isEmpty() || lines.length() > ROWS_AWAY || flow.supervision().isEnding();
  }

  boolean hasUnfinishedWork() {
    return !hold.isEmpty()
        || lines.mayRelease()
        || newer.hasNeedlessMarks()
        || truncations.isUnderWay()
        || (closer.isDue() && !attempts.isBlocked());
  }

  void carryOn() {
    if (drainHold()) {
      closer.closeSome();
    }
    lines.release();
    receiveOwn();
    truncations.deleteSome();
    newer.forgetSome();
  }

  /** Whether windows need {@link #tick}. */
  boolean isTicking() {
    // One tick has a position of release 0.1 say whether there are any.
    return hasOpenWindows() || ledger.saved().getOpenWindows() == null;
  }

  private boolean hasOpenWindows() {
    return windows.isTicking() || closer.isBehind();
  }

  /** Tells every task how far this partition's rows have come, and moves time on. */
  void tick() {
    List<StoredMark> marks = windows.takeUnsent();
    if (!marks.isEmpty()) {
      StoredMarks sent = new StoredMarks(partition, marks);
      for (int to = 0; to < flow.keySpread(); to++) {
        if (to == partition) {
          receive(sent);
          receiveOwn();
        } else {
          output.toShuffle(KEY_OF_MARKS, MARKS.encode(sent), to);
        }
      }
    }
    if (flow.supervision().isDrained()) {
      windows.clocks().values().forEach(WindowClock::closeAll);
    }
    closer.tick();
  }

  boolean hasState() {
    return states.isUsed() || !windows.clocks().isEmpty();
  }

  void sweep() {
    states.sweep(refiners.newest().keyedSteps(), flow.supervision().caughtUpTo());
    closer.sweep();
  }

  /** Moves what is on the heap to the stores. The ledger's position comes last. */
  void save() {
    ScriptTime.ofThisThread().beginTransaction();
    StoredPosition.Builder position = StoredPosition.newBuilder().setFailure(attempts.failure());
    lines.save(position);
    hold.save(position);
    states.save(position);
    windows.save();
    rows.save();
    replays.save();
    truncations.save();
    rewind.save();
    refiners.save();
    ledger.save(position.setOpenWindows(hasOpenWindows()));
    ledger.takeOldestEnded().ifPresent(flow.supervision()::committing);
  }

  @Override
  public void ship(Shipment unmarked, Fate.Waiting waiting) {
    Shipment shipment = windows.marked(unmarked, waiting);
    int to = Utils.toPositive(Utils.murmur2(waiting.key())) % flow.keySpread();
    if (to == partition) {
      own.add(shipment);
    } else {
      output.toShuffle(null, shipment.encode(), to);
    }
  }

  @Override
  public void end(Parcel arrived) {
    if (arrived.fate().equals(Fate.RELEASED)) {
      return;
    }
    Parcel parcel = truncations.unlessOvertaken(arrived);
    if (parcel.source().trail().isReplay()) {
      replays.end(parcel);
      return;
    } else if (rewind.hasBroughtBack(parcel.source())) {
      replays.supersede(parcel.source());
    }
    if (parcel.fate() instanceof Fate.Refined refined) {
      for (Outgoing record : refined.outputs()) {
        write(parcel.source(), record, parcel.lastRow() && !rows.isEnding(parcel.source().row()));
      }
      deleteFormerKeys(parcel, refined);
      ledger.rowWritten();
    } else if (parcel.fate() instanceof Fate.Filtered filtered && filtered.step() != null) {
      ledger.rowFiltered(filtered.step());
    } else if (parcel.fate() instanceof Fate.Rejected rejected
        && ledger.rowRejected(parcel.source(), parcel.version(), rejected.stored())) {
      output.toRejects(parcel, rejected.reject());
    }
    rows.note(parcel);
    if (parcel.lastRow()) {
      ledger.recordEnded(parcel.source());
    }
  }

  /** A record with a rejected row may yet write those keys again. */
  private void deleteFormerKeys(Parcel parcel, Fate.Refined row) {
    SourceRecord source = parcel.source();
    if (source.trail().change() != null
        && parcel.lastRow()
        && ledger.rejectOfEndingRecord(source.row()) == null) {
      for (StoredWrittenKey key : written.takeFormer(source, row, !rows.isEnding(source.row()))) {
        send(source, requireNonNull(written.tombstoneOf(key)), false);
      }
    }
  }

  private void write(SourceRecord source, Outgoing record, boolean onlyRow) {
    written.note(source, record);
    send(source, record, onlyRow);
  }

  private void send(SourceRecord source, Outgoing record, boolean onlyRow) {
    Outgoing traced = record;
    if (flow.supervision().newest().takesTypedRows(record.topic())) {
      // A keyed step has taken note of the record, and would not pass it a second time.
      boolean whole = onlyRow && !source.isWindow() && refiners.newest().keyedSteps().isEmpty();
      traced = SinkTrace.added(record, source, partition, whole);
    }
    output.toTarget(source, traced);
    newer.note(source.row(), record);
  }

  private boolean start(SourceRecord record) {
    if (!flow.supervision().hasRowsFor(flow.source(), partition, record.offset())) {
      return false;
    }
    Refiner.Run run =
        rewind.bringsBack(record)
            ? null
            : attempts.make(() -> refiners.start(record, ledger.version()));
    // Asked again, as the version that goes back may have come just now.
    if (rewind.bringsBack(record)) {
      attempts.forgetFailure();
      lines.enter(new Parcel(record, ledger.version(), true, Fate.FILTERED));
    } else if (run == null) {
      return false;
    } else {
      enter(run);
    }
    return true;
  }

  /** The row of a window may be of an earlier version than the partition has reached. */
  private boolean setOff(Supplier<Refiner.Run> ofWindow) {
    Refiner.Run run = attempts.make(ofWindow);
    if (run != null) {
      run.parcels(true).forEach(lines::enter);
    }
    return run != null;
  }

  private void enter(Refiner.Run run) {
    ledger.reachVersion(run.version());
    comebacks.releases(run).forEach(lines::enter);
    for (Parcel parcel : truncations.admit(run)) {
      lines.enter(parcel);
    }
  }

  private boolean resume(Shipment shipment) {
    Parcel parcel = shipment.parcel();
    Refiner.Run run = attempts.make(() -> refiners.resume(parcel, states, windows));
    if (run == null) {
      return false;
    }
    List<Parcel> results = run.parcels(parcel.lastRow());
    run.keepState();
    for (int i = 0; i < results.size(); i++) {
      Shipment back = shipment.returning(i, i == results.size() - 1, results.get(i));
      if (parcel.source().partition() == partition) {
        lines.takeBack(back);
      } else {
        output.toShuffle(null, back.encode(), parcel.source().partition());
      }
    }
    if (states.isSweepDue()) {
      sweep();
    }
    return true;
  }

  /** Whether nothing holds the task up any more. */
  private boolean drainHold() {
    if (attempts.isBlocked()) {
      return false;
    } else if (!hold.isEmpty()) {
      hold.drain(this::start, this::resume, windows::hear);
    }
    return hold.isEmpty();
  }

  private final class TruncationPath implements Truncations.Exits {
    @Override
    public void toShuffle(byte[] value, int to) {
      output.toShuffle(Truncations.KEY_IN_SHUFFLE, value, to);
    }

    @Override
    public void toTarget(SourceRecord source, Outgoing record) {
      send(source, record, false);
    }

    @Override
    public void supersede(long row, Outgoing tombstone) {
      newer.note(row, tombstone);
    }
  }

  private final class ReplayPath implements Replays.Way {
    @Override
    public Runnable prepare(SourceRecord record, int version) {
      Refiner.Run run = refiners.start(record, Math.max(version, ledger.version()));
      return () -> enter(run);
    }

    @Override
    public void write(SourceRecord source, Outgoing record) {
      FlowTask.this.write(
          source, record, source.trail().branch().isEmpty() && !source.trail().corrected());
    }
  }
}
