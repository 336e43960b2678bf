package io.refinery.stream.change;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Sinks;
import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredChange;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredTruncation;
import io.refinery.contracts.stored.stream.StoredTruncations;
import io.refinery.contracts.stored.stream.StoredWrittenKey;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.LogPosition;
import io.refinery.stream.context.SourceTopic;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.operator.OutputWriter;
import io.refinery.stream.operator.PlanRunner;
import io.refinery.stream.operator.WrittenKeys;
import io.refinery.stream.record.Buffers;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.state.KeyStates;
import io.refinery.stream.state.KeyValueStore;
import io.refinery.stream.state.NamedState;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import io.refinery.stream.version.KeyedStep;
import io.refinery.stream.version.ReadyVersion;
import io.refinery.stream.version.StreamSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Empties the targets when a source table is truncated.
 *
 * <p>The event is in one partition and the table's rows are in all, in no order between them. So
 * every task is told, deletes the keys that it wrote for earlier events, and drops the earlier
 * events that have yet to come. Where one partition holds one table, a sink can empty its own table
 * at once.
 */
public final class Truncations {
  public static final Header ORDER = Header.of(Sinks.TRUNCATE, "true");

  private static final AvroCodec<StoredTruncation> NEWS = new AvroCodec<>(StoredTruncation.class);
  private static final AvroCodec<StoredTruncations> CODEC =
      new AvroCodec<>(StoredTruncations.class);

  private static final int KEYS_AT_ONCE = 2_000;

  /** An event that was sent this long after a truncation follows it, whatever its database says. */
  private static final Duration SENT_TOGETHER = Duration.ofHours(1);

  /** Where what a truncation writes goes. */
  public interface Exits {
    void toShuffle(byte[] value, int partition);

    void toTarget(SourceRecord source, OutputRecord record);

    /** The key's row is gone, whether or not its tombstone has to be written. */
    void supersede(long row, OutputRecord tombstone);
  }

  private final TaskContext flow;
  private final int partition;
  private final KeyValueStore store;
  private final WrittenKeys keys;
  private final KeyStates states;
  private final Exits exits;
  private final List<StoredTruncation> latest = new ArrayList<>();
  private byte @Nullable [] cursor;
  private int table;
  private boolean severalTables;
  private boolean incomplete;
  private boolean isStored;
  private boolean unsaved;

  public Truncations(
      TaskContext flow,
      int partition,
      TaskState state,
      WrittenKeys keys,
      KeyStates states,
      Exits exits) {
    this.flow = flow;
    this.partition = partition;
    store = state.of(StateName.TRUNCATIONS);
    state.onSave(this::save);
    this.keys = keys;
    this.states = states;
    this.exits = exits;
    byte[] stored = store.get(NamedState.FIRST);
    isStored = stored != null;
    incomplete = state.saved().getOut() > 0;
    if (stored != null) {
      StoredTruncations saved = CODEC.decode(stored);
      latest.addAll(saved.getLatest());
      cursor = Buffers.bytes(saved.getCursor());
      table = saved.getTable();
      severalTables = saved.getSeveralTables();
      incomplete = saved.getIncomplete();
    }
  }

  /** Sees a record before its rows set off, and gives those. */
  public List<InFlightRow> admit(PlanRunner.Run run) {
    List<InFlightRow> rows = run.inFlightRows(true);
    SourceRecord source = run.source();
    StoredChange change = source.replayContext().change();
    if (change == null) {
      return rows;
    }
    noteTable(change.getTable());
    if (requireNonNull(run.change()).kind() != ChangeEvent.Kind.TRUNCATE) {
      return isOvertaken(source.row(), change) ? endingAs(RowResult.FILTERED, run) : rows;
    } else if (source.replayContext().isReplay()) {
      return rejected(
          run, "a truncation cannot be replayed, as newer rows have followed it; discard it");
    }
    List<String> emptied = emptyTables(run);
    begin(new StoredTruncation(change, source.row(), emptied));
    byte[] news = NEWS.encode(new StoredTruncation(change, 0L, List.of()));
    IntStream.range(0, flow.partitionsOf(source.topic()))
        .filter(other -> other != partition)
        .forEach(other -> exits.toShuffle(news, other));
    boolean leavesRows = incomplete && emptied.size() < run.truncatedTargets().size();
    incomplete = false;
    return leavesRows
        ? rejected(
            run,
            "the source table was truncated, and the rows that this flow wrote before it noted their keys are still in the targets; delete them, and discard this")
        : rows;
  }

  public void hear(byte[] news) {
    begin(NEWS.decode(news));
  }

  /** The row as it is to end: one that a truncation has overtaken on its way is not written. */
  public InFlightRow unlessOvertaken(InFlightRow row) {
    StoredChange change = row.source().replayContext().change();
    return change != null
            && row.result() instanceof RowResult.Refined refined
            && !refined.outputs().isEmpty()
            && isOvertaken(row.source().row(), change)
        ? new InFlightRow(row.source(), row.version(), row.lastRow(), RowResult.FILTERED)
        : row;
  }

  public boolean isUnderWay() {
    return cursor != null;
  }

  /** Does little enough for one transaction. */
  public void deleteSome() {
    if (cursor != null) {
      cursor =
          keys.takeSome(
              cursor,
              KEYS_AT_ONCE,
              key -> isOvertaken(key.getRow(), key.getChange()),
              this::delete);
      unsaved = true;
    }
  }

  private void save(StoredPosition.Builder position) {
    position.setTruncating(isUnderWay());
    if (unsaved) {
      store.put(
          NamedState.FIRST,
          CODEC.encode(
              new StoredTruncations(latest, Buffers.of(cursor), table, severalTables, incomplete)));
      isStored = true;
      unsaved = false;
    }
  }

  private void noteTable(int named) {
    boolean isNews = named != 0 && named != table && !severalTables;
    unsaved |= isNews || !isStored;
    if (isNews) {
      severalTables = table != 0;
      table = named;
    }
  }

  private void begin(StoredTruncation truncation) {
    boolean isOwn = truncation.getRow() > 0;
    Predicate<StoredTruncation> isAlike =
        other ->
            other.getChange().getTable() == truncation.getChange().getTable()
                && other.getChange().getTopic() == truncation.getChange().getTopic()
                && (other.getRow() > 0) == isOwn;
    if (isOwn
        || latest.stream()
            .filter(isAlike)
            .noneMatch(other -> precedes(truncation.getChange(), other.getChange()))) {
      latest.removeIf(isAlike);
      latest.add(truncation);
    }
    releaseKeys(topicOf(truncation.getChange()));
    cursor = NamedState.FIRST;
    deleteSome();
  }

  /** Gives the topics of the sinks that were told to. */
  private List<String> emptyTables(PlanRunner.Run run) {
    ReadyVersion ready = run.runner().ready();
    List<String> emptied = new ArrayList<>();
    for (int target : run.truncatedTargets()) {
      TopicConstraints topic = ready.topicsOf(target).get(0);
      String from = run.source().topic();
      boolean isInOrder =
          flow.partitionsOf(from) == 1
              && topic.partitions() == 1
              && ready.version().targets().stream()
                  .filter(each -> each.place() == target)
                  .allMatch(
                      each ->
                          each.sources().size() == 1
                              && each.sources()
                                  .get(0)
                                  .subscription()
                                  .topics()
                                  .equals(List.of(from)));
      if (isInOrder
          && !severalTables
          && ready.version().flow().targets().get(target).table() != null) {
        List<Header> headers = List.of(OutputWriter.versionHeader(ready), ORDER);
        exits.toTarget(run.source(), new OutputRecord(topic.topic(), 0, null, null, headers));
        emptied.add(topic.topic());
      }
    }
    return emptied;
  }

  private void delete(StoredWrittenKey key) {
    OutputRecord tombstone = keys.tombstoneOf(key);
    if (tombstone == null) {
      return;
    }
    if (latest.stream()
        .noneMatch(
            each ->
                key.getRow() < each.getRow() && each.getEmptied().contains(tombstone.topic()))) {
      exits.toTarget(writerOf(key), tombstone);
    }
    exits.supersede(key.getRow() + 1, tombstone);
  }

  /** Steps that only other sources feed go on remembering their rows. */
  private void releaseKeys(String topic) {
    ReadyVersion ready = flow.supervision().newest();
    List<StreamSource> sources = ready.version().sourcesOf(topic);
    for (KeyedStep step : KeyedStep.byStage(ready).values()) {
      Set<Integer> feeding = ready.plan().sourcesOf(step.stage(), 0);
      if (step.action().standsForRow()
          && sources.stream().anyMatch(source -> feeding.contains(source.place()))) {
        states.releaseAll(step);
      }
    }
  }

  private String topicOf(StoredChange change) {
    return flow.topics().stream()
        .map(SourceTopic::name)
        .filter(name -> WrittenKeys.numberOf(name) == change.getTopic())
        .findFirst()
        .orElse(flow.topics().get(0).name());
  }

  private SourceRecord writerOf(StoredWrittenKey key) {
    String topic = topicOf(key.getChange());
    String source = flow.supervision().newest().version().sourcesOf(topic).get(0).name();
    SourceRecord writer =
        new SourceRecord(topic, partition, key.getOffset(), 0, -1, null, null, List.of(), 0)
            .readFor(source, key.getRow());
    return writer.with(writer.replayContext().with(key.getChange()));
  }

  private boolean isOvertaken(long row, StoredChange change) {
    for (StoredTruncation truncation : latest) {
      StoredChange at = truncation.getChange();
      boolean isOfTable =
          at.getTable() == change.getTable() || at.getTable() == 0 || change.getTable() == 0;
      boolean isEarlier =
          truncation.getRow() > 0
              ? row < truncation.getRow()
              : precedes(change, at) && change.getSent() - at.getSent() < SENT_TOGETHER.toMillis();
      if (isOfTable && isEarlier && WrittenKeys.shareTopic(at, change)) {
        return true;
      }
    }
    return false;
  }

  /** By the first thing that both say, and in which they differ. */
  private static boolean precedes(StoredChange one, StoredChange other) {
    int order = positionOf(one).compareInLog(positionOf(other));
    return order == 0 ? one.getSent() < other.getSent() : order < 0;
  }

  private static LogPosition positionOf(StoredChange change) {
    return new LogPosition(change.getTable(), change.getTime(), change.getLog());
  }

  private static List<InFlightRow> rejected(PlanRunner.Run run, String reason) {
    return endingAs(RowResult.rejected(Reject.SOURCE, reason), run);
  }

  private static List<InFlightRow> endingAs(RowResult result, PlanRunner.Run run) {
    return List.of(new InFlightRow(run.source(), run.version(), true, result));
  }
}
