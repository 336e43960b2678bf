package io.refinery.stream.task;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredCommand;
import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredMarks;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredRefusal;
import io.refinery.contracts.stored.stream.StoredSettlement;
import io.refinery.contracts.stored.stream.StoredWrittenKey;
import io.refinery.engine.plan.Branch;
import io.refinery.engine.plan.Reject;
import io.refinery.runner.script.ScriptTime;
import io.refinery.stream.change.ChangeOrder;
import io.refinery.stream.change.DeletedKeyRelease;
import io.refinery.stream.change.Truncations;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.MessageBatch;
import io.refinery.stream.exchange.PendingInput;
import io.refinery.stream.exchange.ReorderBuffer;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.exchange.ShuffleMessage;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.operator.Emission;
import io.refinery.stream.operator.OperatorHost;
import io.refinery.stream.operator.PlanRunner;
import io.refinery.stream.operator.PlanRunners;
import io.refinery.stream.operator.RunAttempts;
import io.refinery.stream.operator.TimerService;
import io.refinery.stream.operator.WrittenKeys;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.replay.RecordRows;
import io.refinery.stream.replay.Replays;
import io.refinery.stream.replay.Rewind;
import io.refinery.stream.replay.SinkRefusals;
import io.refinery.stream.replay.StaleReplayGuard;
import io.refinery.stream.state.KeyStates;
import io.refinery.stream.state.KeyValueStore;
import io.refinery.stream.state.StateMigration;
import io.refinery.stream.state.TaskState;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One partition's share of a flow: it starts and ends that partition's records, and runs keyed
 * steps for the keys that fall to it. All that it does between two commits is one transaction.
 */
public final class FlowTask implements ReorderBuffer.Exits {
  private static final AvroCodec<StoredMarks> MARKS = new AvroCodec<>(StoredMarks.class);
  private static final byte[] KEY_OF_MARKS = {'m'};
  private static final byte[] KEY_OF_TRUNCATIONS = {'t'};
  private static final byte[] KEY_OF_ORDERED_OUTPUTS = {'o'};
  private static final byte[] KEY_OF_ACK_REQUESTS = {'q'};
  private static final byte[] KEY_OF_ACKS = {'a'};

  /** Enough to keep keyed steps busy through the two commits of a trip. */
  private static final int ROWS_AWAY = 20_000;

  /** A batch of slow rows would outlast its transaction, so the rest waits for a later turn. */
  private static final long MILLIS_IN_A_TURN = 500;

  private final TaskContext flow;
  private final int partition;
  private final TaskOutput output;
  private final TaskState state;
  private final PlanRunners runners;
  private final Ledger ledger;
  private final ReorderBuffer reorderBuffer;
  private final PendingInput pendingInput;
  private final KeyStates states;
  private final OperatorHost operators;
  private final TimerService timers;
  private final RecordRows rows;
  private final StaleReplayGuard staleGuard;
  private final Replays replays;
  private final SourceInput sources;
  private final EdgeCounts edges;
  private final DeletedKeyRelease deletedKeys;
  private final WrittenKeys written;
  private final Truncations truncations;
  private final ChangeOrder changeOrder;

  /** Rows whose keys fall to this task skip the shuffle. None is left here at a commit. */
  private final Queue<ShuffleMessage> own = new ArrayDeque<>();

  private final SinkRefusals refusals;
  private final RunAttempts attempts;
  private long millisInOperators;
  private boolean hasReadSinceTick;

  /** The output takes each record with its timestamp. */
  public FlowTask(
      TaskContext flow,
      int partition,
      KeyValueStore ledgerStore,
      KeyValueStore stateStore,
      ObjLongConsumer<OutputRecord> output) {
    this.flow = flow;
    this.partition = partition;
    this.output = new TaskOutput(flow, output);
    ledger = new Ledger(ledgerStore);
    state = StateMigration.open(stateStore, ledger.saved(), flow.topics().get(0).name());
    runners = new PlanRunners(flow, state);
    reorderBuffer = new ReorderBuffer(state, flow.limits(), this);
    pendingInput = new PendingInput(state);
    states = new KeyStates(state, flow.clock());
    operators = new OperatorHost(flow, partition, state, states, ledger::heldRowFiltered);
    timers = new TimerService(flow.supervision(), operators, runners, new TimerPath());
    rows = new RecordRows(state, ledger);
    staleGuard = new StaleReplayGuard(state, ledger, flow.supervision());
    replays = new Replays(flow, state, ledger, rows, staleGuard, new ReplayPath());
    deletedKeys = new DeletedKeyRelease(flow, states);
    written = new WrittenKeys(state, flow.supervision());
    truncations = new Truncations(flow, partition, state, written, states, new TruncationPath());
    changeOrder = new ChangeOrder(flow, partition, state, new OrderedPath());
    refusals = new SinkRefusals(state, ledger);
    sources = new SourceInput(flow, partition, state, ledger);
    edges = new EdgeCounts(state, ledger);
    attempts = new RunAttempts(flow.supervision(), ledger.saved().getFailure());
  }

  public void fromSource(
      String topic,
      long offset,
      long timestamp,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Header> fetched) {
    hasReadSinceTick = true;
    for (SourceRecord record : sources.admit(topic, offset, timestamp, key, value, fetched)) {
      if (!drainHold() || !start(record)) {
        pendingInput.add(record);
      }
    }
    receiveOwn();
  }

  public void jump(String topic, long to, long missed, List<Header> fetched) {
    sources.jump(topic, to, missed, fetched);
  }

  /** The next offset to read from the topic with this id, for a task that has just begun. */
  public OptionalLong savedOffset(String topicId) {
    return ledger.nextOffset(topicId);
  }

  /** Gives the number of messages that the record held. */
  public int fromShuffle(long offset, byte @Nullable [] key, byte[] value) {
    ledger.moveTo(Ledger.SHUFFLE, offset + 1);
    if (key == null) {
      List<ShuffleMessage> messages = MessageBatch.decode(value);
      for (ShuffleMessage message : messages) {
        receive(message);
        receiveOwn();
      }
      return messages.size();
    } else if (Arrays.equals(key, KEY_OF_TRUNCATIONS)) {
      truncations.hear(value);
    } else if (Arrays.equals(key, KEY_OF_ORDERED_OUTPUTS)) {
      changeOrder.receive(value);
    } else if (Arrays.equals(key, KEY_OF_ACK_REQUESTS)) {
      signal(KEY_OF_ACKS, ByteBuffer.wrap(value).getInt());
    } else if (Arrays.equals(key, KEY_OF_ACKS)) {
      ledger.remoteWrites().acknowledgedBy(ByteBuffer.wrap(value).getInt());
    } else {
      receive(MARKS.decode(value));
    }
    receiveOwn();
    return 1;
  }

  /** Sends a message that holds only its sender's number. */
  private void signal(byte[] key, int to) {
    output.toShuffle(key, ByteBuffer.allocate(Integer.BYTES).putInt(partition).array(), to);
  }

  /** Sends what another task has to write, and then to acknowledge. */
  private void delegate(byte[] key, byte[] value, int to) {
    output.toShuffle(key, value, to);
    ledger.remoteWrites().sentTo(to);
  }

  private void receiveOwn() {
    while (!own.isEmpty()) {
      receive(own.remove());
    }
  }

  private void receive(StoredMarks marks) {
    if (drainHold()) {
      operators.hear(marks);
    } else {
      pendingInput.add(marks);
    }
  }

  private void receive(ShuffleMessage message) {
    if (message.returning()) {
      reorderBuffer.takeBack(message);
    } else if (!drainHold() || !resume(message)) {
      pendingInput.add(message);
    }
  }

  public void passCommandsBefore(long offset) {
    ledger.moveTo(Ledger.COMMANDS, offset);
  }

  public void fromCommands(long offset, StoredCommand command) {
    passCommandsBefore(offset + 1);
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
    output.toRejects(
        new InFlightRow(source, refusal.getVersion(), true, RowResult.FILTERED), reject);
  }

  public Rewind.@Nullable Seek seekDue(String topic) {
    return sources.seekDue(topic);
  }

  public boolean isCrowded() {
    return !pendingInput.isEmpty()
        || reorderBuffer.length() > ROWS_AWAY
        || flow.supervision().isEnding();
  }

  /** Whether this task's partition of a topic should wait for the other input of a join. */
  public boolean isAhead(String topic) {
    return operators.isAhead(topic, runners.newest());
  }

  public boolean hasUnfinishedWork() {
    return !pendingInput.isEmpty()
        || reorderBuffer.mayRelease()
        || staleGuard.hasNeedlessMarks()
        || truncations.isUnderWay()
        || (timers.isDue() && !attempts.isBlocked());
  }

  public void carryOn() {
    boolean wasDue = timers.isDue();
    if (drainHold()) {
      timers.fireSome();
    }
    reorderBuffer.release();
    receiveOwn();
    if (wasDue && !hasReadSinceTick && !timers.isDue() && timers.mayOwePromise()) {
      // Each operator in a chain would otherwise add a tick's time. A busy task has more to do.
      tick();
    }
    truncations.deleteSome();
    staleGuard.forgetSome();
  }

  /** Whether {@link #carryOn} has timers to fire, and room for their rows. */
  public boolean canFire() {
    return timers.isDue()
        && !attempts.isBlocked()
        && pendingInput.isEmpty()
        && reorderBuffer.length() <= ROWS_AWAY;
  }

  /** Sends what the calls since the last one have gathered. A commit may only come after this. */
  public void endTurn() {
    ledger.remoteWrites().request(to -> signal(KEY_OF_ACK_REQUESTS, to));
    output.flush();
    millisInOperators = 0;
  }

  public void close() {
    operators.close();
  }

  /** Whether operators need {@link #tick}. */
  public boolean isTicking() {
    // A tick leads to a commit, also in a task that gets no record.
    return holdsRows() || StateMigration.isDue(ledger.saved());
  }

  private boolean holdsRows() {
    return operators.isTicking() || timers.isBehind();
  }

  /** Tells every task how far this partition's rows have come, and moves time on. */
  public void tick() {
    hasReadSinceTick = false;
    sendMarks();
    timers.tick();
    if (sendMarks()) {
      timers.tick();
    }
  }

  /** Says whether there were any. */
  private boolean sendMarks() {
    List<StoredMark> marks = operators.takeUnsent();
    if (!marks.isEmpty()) {
      StoredMarks sent = new StoredMarks(partition, marks);
      // A task without keys needs those of a join, to hold its partitions back when they lead.
      int tasks =
          runners.newest().joinsInputs()
              ? Math.max(flow.keySpread(), flow.tasks())
              : flow.keySpread();
      for (int to = 0; to < tasks; to++) {
        if (to == partition) {
          receive(sent);
          receiveOwn();
        } else {
          output.toShuffle(KEY_OF_MARKS, MARKS.encode(sent), to);
        }
      }
    }

    return !marks.isEmpty();
  }

  public boolean hasState() {
    return operators.hasState();
  }

  public void sweep() {
    states.sweep(runners.newest().keyedSteps(), flow.supervision().caughtUpTo());
    timers.sweep();
  }

  /** Moves what is on the heap to the stores. The ledger's position comes last. */
  public void save() {
    ScriptTime.ofThisThread().beginTransaction();
    StoredPosition.Builder position = StoredPosition.newBuilder().setFailure(attempts.failure());
    state.save(position);

    ledger.save(position.setOpenWindows(holdsRows()));
    ledger.takeOldestEnded().ifPresent(flow.supervision()::committing);
  }

  @Override
  public void ship(ShuffleMessage unmarked, RowResult.Waiting waiting) {
    ShuffleMessage message = operators.marked(unmarked, waiting);
    int to = flow.ownerOf(waiting.key());
    if (to == partition) {
      own.add(message);
    } else {
      output.toShuffle(message, to);
    }
  }

  @Override
  public void end(InFlightRow arrived) {
    if (arrived.result().equals(RowResult.RELEASED)) {
      return;
    }
    InFlightRow inFlight = changeOrder.fitted(truncations.unlessOvertaken(arrived));
    if (inFlight.source().replayContext().isReplay()) {
      replays.end(inFlight);
      return;
    } else if (sources.hasBroughtBack(inFlight.source())) {
      replays.supersede(inFlight.source());
    }
    if (inFlight.result() instanceof RowResult.Refined refined) {
      for (OutputRecord record : refined.outputs()) {
        write(
            inFlight.source(),
            record,
            inFlight.lastRow() && !rows.isEnding(inFlight.source().row()));
      }

      ledger.rowWritten();
    } else if (inFlight.result() instanceof RowResult.Filtered filtered
        && filtered.step() != null) {
      ledger.rowFiltered(filtered.step());
    } else if (inFlight.result() instanceof RowResult.Rejected rejected
        && ledger.rowRejected(inFlight.source(), inFlight.version(), rejected.stored())) {
      output.toRejects(inFlight, rejected.reject());
    }
    deleteFormerKeys(inFlight);
    rows.note(inFlight);
    if (inFlight.lastRow()) {
      ledger.recordEnded(inFlight.source());
      operators.ended(inFlight.source());
    }
  }

  /** A record with a rejected row may yet write those keys again. */
  private void deleteFormerKeys(InFlightRow inFlight) {
    SourceRecord source = inFlight.source();
    if (source.replayContext().change() != null
        && inFlight.lastRow()
        && ledger.rejectOfEndingRecord(source.row()) == null
        && ledger.isPartlyOut()) {
      List<OutputRecord> last =
          inFlight.result() instanceof RowResult.Refined row ? row.outputs() : List.of();
      for (StoredWrittenKey key : written.takeFormer(source, last, !rows.isEnding(source.row()))) {
        send(source, requireNonNull(written.tombstoneOf(key)), false);
      }
    }
  }

  private void write(SourceRecord source, OutputRecord record, boolean onlyRow) {
    written.note(source, record);
    send(source, record, onlyRow);
  }

  private void send(SourceRecord source, OutputRecord record, boolean onlyRow) {
    OutputRecord traced = record;
    if (flow.supervision().newest().takesTypedRows(record.topic())) {
      // A keyed step has taken note of the record, and would not pass it a second time.
      boolean whole =
          onlyRow
              && source.replayContext().taken().equals(Branch.WHOLE)
              && !source.isWindow()
              && runners.newest().keyedSteps().isEmpty();
      traced = changeOrder.placed(SinkTrace.added(record, source, partition, whole));
    }
    if (changeOrder.concerns(source, traced)) {
      changeOrder.send(source, traced);
    } else {
      output.toTarget(source, traced);
    }
    staleGuard.note(source.row(), record);
  }

  private boolean start(SourceRecord record) {
    if (!sources.hasRowsFor(record)) {
      return false;
    }
    PlanRunner.Run run =
        sources.bringsBack(record)
            ? null
            : attempts.make(() -> runners.start(record, ledger.version()));
    // Asked again, as the version that goes back may have come just now.
    if (sources.bringsBack(record)) {
      attempts.forgetFailure();
      reorderBuffer.enter(new InFlightRow(record, ledger.version(), true, RowResult.FILTERED));
    } else if (run == null) {
      return false;
    } else {
      enter(run);
    }
    return true;
  }

  /** An operator's row may be of an earlier version than the partition has reached. */
  private void enterMade(PlanRunner.Run run) {
    edges.add(run);
    // No order is promised between such a row and the source's, which would keep it a trip's time.
    boolean isNext = run.isFinalByTime() && operators.endsNext(run.source()) && !rows.isEnding();
    run.inFlightRows(true).forEach(isNext ? this::end : reorderBuffer::enter);
  }

  private void enter(PlanRunner.Run run) {
    if (run.version() != ledger.version()) {
      sources.reachVersion(run.version(), run.source());
    }
    edges.add(run);
    changeOrder.observe(run);
    deletedKeys.releases(run).forEach(reorderBuffer::enter);
    for (InFlightRow inFlight : truncations.admit(run)) {
      reorderBuffer.enter(inFlight);
    }
  }

  private boolean resume(ShuffleMessage message) {
    if (millisInOperators > MILLIS_IN_A_TURN) {
      return false;
    }
    InFlightRow inFlight = message.inFlight();
    long began = flow.clock().millis();
    PlanRunner.Run run = attempts.make(() -> runners.resume(inFlight, operators));
    millisInOperators += flow.clock().millis() - began;
    if (run == null) {
      return false;
    }
    List<InFlightRow> results = run.inFlightRows(inFlight.lastRow());
    edges.add(run);
    run.keepState(this::enterMade);
    for (int i = 0; i < results.size(); i++) {
      ShuffleMessage back =
          message.returning(i, i == results.size() - 1, results.get(i).fitForTravel(flow.limits()));
      if (inFlight.source().partition() == partition) {
        reorderBuffer.takeBack(back);
      } else {
        output.toShuffle(back, inFlight.source().partition());
      }
    }
    timers.rowTaken();
    if (states.isSweepDue()) {
      sweep();
    }
    return true;
  }

  /** Whether nothing holds the task up any more. */
  private boolean drainHold() {
    if (attempts.isBlocked()) {
      return false;
    } else if (!pendingInput.isEmpty()) {
      pendingInput.drain(this::start, this::resume, operators::hear);
    }
    return pendingInput.isEmpty();
  }

  private final class TimerPath implements TimerService.Way {
    @Override
    public boolean setOff(Supplier<Emission> firing) {
      Emission emission = attempts.make(firing);
      if (emission != null) {
        emission.keep(FlowTask.this::enterMade);
      }
      return emission != null;
    }

    @Override
    public boolean isEmpty() {
      return reorderBuffer.length() == 0;
    }
  }

  private final class TruncationPath implements Truncations.Exits {
    @Override
    public void toShuffle(byte[] value, int to) {
      delegate(KEY_OF_TRUNCATIONS, value, to);
    }

    @Override
    public void toTarget(SourceRecord source, OutputRecord record) {
      send(source, record, false);
    }

    @Override
    public void supersede(long row, OutputRecord tombstone) {
      staleGuard.note(row, tombstone);
    }
  }

  private final class OrderedPath implements ChangeOrder.Exits {
    @Override
    public void toShuffle(byte[] value, int to) {
      delegate(KEY_OF_ORDERED_OUTPUTS, value, to);
    }

    @Override
    public void toTarget(OutputRecord record) {
      output.toTarget(record, record.timestamp());
    }
  }

  private final class ReplayPath implements Replays.Way {
    @Override
    public Runnable prepare(SourceRecord record, int version) {
      PlanRunner.Run run = runners.start(record, Math.max(version, ledger.version()));
      return () -> enter(run);
    }

    @Override
    public void write(SourceRecord source, OutputRecord record) {
      FlowTask.this.write(
          source,
          record,
          source.replayContext().branch().isEmpty() && !source.replayContext().corrected());
    }
  }
}
