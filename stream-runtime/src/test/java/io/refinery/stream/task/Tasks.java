package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.Topics;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.contracts.stored.StoredStepState;
import io.refinery.contracts.stored.stream.StoredChoice;
import io.refinery.contracts.stored.stream.StoredCommand;
import io.refinery.contracts.stored.stream.StoredRefusal;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettlement;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.stream.context.ReprocessingRange;
import io.refinery.stream.context.SourceTopic;
import io.refinery.stream.context.Supervision;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.TopicFormats;
import io.refinery.stream.format.TypedTarget;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.ledger.Positions;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.RecordLimits;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.replay.Rewind;
import io.refinery.stream.state.CacheBudget;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.ReadyVersion;
import io.refinery.stream.version.StateLineage;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.Subscription;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A flow's tasks with queues in place of the broker, so that a test decides what happens when. */
final class Tasks implements Supervision {
  /** So little that most tests have some of their state on the heap, and some not. */
  private static final int CACHE_BYTES = 20_000;

  private static final String SHUFFLE = "shuffle";
  private static final String REJECTS = "refinery.rejects.flow";

  /** They read change events too. No flow here has Avro, so the registry is never called. */
  private static final RecordFormats FORMATS =
      new TopicFormats(new SchemaRegistry("http://registry.invalid"));

  final List<Written> written = new ArrayList<>();
  final List<String> rejected = new ArrayList<>();
  final List<OutputRecord> toTargets = new ArrayList<>();
  long now = Instant.parse("2026-01-31T09:00:00Z").toEpochMilli();
  long caughtUpTo;

  /** Makes rows seem slow: the clock goes on so far each time that it is read. */
  long millisPerLook;

  boolean compacted;

  /** Whether the flow is being deleted, and all that it has read has come to its end. */
  boolean drained;

  /** The partitions, as in in/0, that have caught up with the clock, whatever the others have. */
  final Set<String> readToItsEnd = new HashSet<>();

  /** Whether versions are accepted as release 0.1 did, which settled nothing about their state. */
  boolean asReleased;

  private ReprocessingRange history;
  private StoredReprocessing reprocessing;

  private TaskContext flow;
  private long commands;
  private final List<ReadyVersion> versions = new ArrayList<>();
  private final List<Partition> partitions = new ArrayList<>();

  record Written(int partition, String value, long timestamp) {}

  private static final class Partition {
    final MemoryStore ledger = new MemoryStore();
    final MemoryStore state = new MemoryStore();
    final Queue<OutputRecord> shuffle = new ArrayDeque<>();
    final List<OutputRecord> marksAtEnd = new ArrayList<>();
    FlowTask task;
    long offset;
    final Map<String, Long> offsets = new HashMap<>();

    void commit() {
      task.endTurn();
      task.save();
    }
  }

  Tasks(int count) {
    this(Map.of("in", count));
  }

  /** Reads topics with so many partitions each. */
  Tasks(Map<String, Integer> topics) {
    subscribe(topics);
  }

  /** Commits, and goes on with other topics, as after an edit or a new match of a pattern. */
  void subscribe(Map<String, Integer> topics) {
    partitions.forEach(each -> each.commit());
    int count = Collections.max(topics.values());
    InstantSource time = () -> Instant.ofEpochMilli(now += millisPerLook);
    flow =
        new TaskContext(
            new TreeMap<>(topics)
                .entrySet().stream()
                    .map(
                        topic ->
                            new SourceTopic(
                                topic.getKey(),
                                topic.getKey().equals("in") ? "id" : topic.getKey(),
                                topic.getValue()))
                    .toList(),
            SHUFFLE,
            "commands",
            flow == null ? count : flow.keySpread(),
            RecordLimits.FULL,
            new CacheBudget(CACHE_BYTES),
            FORMATS,
            this,
            time.withZone(ZoneOffset.UTC));
    while (partitions.size() < count) {
      partitions.add(new Partition());
    }
    IntStream.range(0, partitions.size()).forEach(this::start);
  }

  /** Has a task read the next record of a topic. Single quotes stand for double ones. */
  void send(String topic, int partition, String key, String value) {
    Partition into = partitions.get(partition);
    into.task.fromSource(
        topic,
        into.offsets.merge(topic, 1L, Long::sum) - 1,
        now,
        key == null ? null : key.getBytes(UTF_8),
        value == null ? null : value.replace('\'', '"').getBytes(UTF_8),
        List.of());
  }

  /** The values written to a target, in their order. */
  List<String> valuesOf(String topic) {
    return toTargets.stream()
        .filter(record -> record.topic().equals(topic))
        .map(
            record ->
                record.value() == null
                    ? "null"
                    : new String(record.value(), UTF_8).replace('"', '\''))
        .toList();
  }

  boolean isAhead(String topic, int partition) {
    return partitions.get(partition).task.isAhead(topic);
  }

  void publish(String steps) {
    publishFlow(
        "{name: flow, source: {topic: in}, steps: [%s], targets: [{topic: out}]}".formatted(steps));
  }

  void publishFlow(String text) {
    Flow given = Flow.parse(text);
    Flow parsed =
        given.withTargets(
            given.targets().stream()
                .map(to -> to.table() == null ? to : to.through(Topics.SINKS + to.table()))
                .toList());
    List<StoredStepState> states =
        asReleased
            ? List.of()
            : StateLineage.next(versions.isEmpty() ? null : newest().version(), parsed);
    FlowVersion version =
        new FlowVersion(
            versions.size() + 1,
            parsed,
            sourcesOf(parsed),
            Map.of(),
            reprocessing,
            Map.of(),
            states);
    versions.add(
        new ReadyVersion(
            version,
            compile(version),
            version.targets().stream().map(target -> topic(target.topic())).toList(),
            topic(REJECTS)));
  }

  private static List<StreamSource> sourcesOf(Flow flow) {
    List<StreamSource> sources = new ArrayList<>();
    flow.sources()
        .forEach(
            (name, source) ->
                sources.add(
                    new StreamSource(
                        sources.size(),
                        name,
                        source,
                        Subscription.of(source, List.of()),
                        Format.JSON)));
    return sources;
  }

  private static Plan compile(FlowVersion version) {
    Environment environment =
        new Environment(
            Environment.Mode.STREAM,
            name -> null,
            Clock.systemUTC(),
            name -> "the secret called " + name);
    return Plan.compile(
        version.flow(), RowSchema.UNKNOWN, environment.withKeysAsSpelt(version.keysAsSpelt()));
  }

  /** Commits, and goes on with new plans and nothing but the stores. */
  void restartProcess() {
    partitions.forEach(each -> each.commit());
    versions.replaceAll(
        old ->
            new ReadyVersion(old.version(), compile(old.version()), old.targets(), old.rejects()));
    IntStream.range(0, partitions.size()).forEach(this::start);
  }

  void read(int partition, String key, String json, List<Header> headers) {
    Partition into = partitions.get(partition);
    into.task.fromSource(
        "in",
        into.offset++,
        now,
        key.getBytes(UTF_8),
        json == null ? null : json.getBytes(UTF_8),
        headers);
  }

  /** Single quotes in the value stand for double ones. */
  void read(int partition, long timestamp, String value) {
    read(partition, timestamp, null, value);
  }

  void read(int partition, long timestamp, String key, String value) {
    Partition into = partitions.get(partition);
    byte[] json = value == null ? null : value.replace('\'', '"').getBytes(UTF_8);
    into.task.fromSource(
        "in", into.offset++, timestamp, key == null ? null : key.getBytes(UTF_8), json, List.of());
  }

  /** Publishes a version that reads the first partition again from an offset. */
  void reprocess(String steps, long offset) {
    reprocessing = new StoredReprocessing(versions.size() + 1, "in", 0L);
    history =
        new ReprocessingRange(
            versions.size() + 1,
            Map.of("in", new ReprocessingRange.InTopic(Map.of(0, offset), List.of())));
    publish(steps);
  }

  /** It is asked within a poll, where a write to a store of Kafka Streams fails. */
  Rewind.Seek seekDue(int partition) {
    Partition asked = partitions.get(partition);
    asked.ledger.isReadOnly = asked.state.isReadOnly = true;
    Rewind.Seek seek = asked.task.seekDue("in");
    asked.ledger.isReadOnly = asked.state.isReadOnly = false;
    return seek;
  }

  void readAt(int partition, long offset, String value, List<Header> headers) {
    Partition into = partitions.get(partition);
    into.offset = offset + 1;
    into.task.fromSource(
        "in", offset, now, null, value.replace('\'', '"').getBytes(UTF_8), headers);
  }

  long committedOffset(int partition) {
    return partitions.get(partition).offset;
  }

  void order(int partition, StoredSettlement settlement) {
    partitions.get(partition).task.fromCommands(commands++, new StoredCommand(settlement));
  }

  int partitions() {
    return partitions.size();
  }

  void replayAll() {
    for (int partition = 0; partition < partitions.size(); partition++) {
      List<StoredChoice> all =
          openRejects(partition).stream()
              .map(
                  open ->
                      new StoredChoice(open.getSource().getRow(), open.getAttempts(), null, false))
              .toList();
      // One order for each, as an order's turn is bounded by the real clock.
      for (StoredChoice choice : all) {
        order(
            partition,
            new StoredSettlement(
                UUID.randomUUID().toString(), false, 1, Map.of(), List.of(choice)));
      }
    }
    finish();
  }

  /** What compaction would leave of a target. */
  Map<String, String> byKey(String topic) {
    Map<String, String> rows = new TreeMap<>();
    for (OutputRecord record : toTargets) {
      if (record.topic().equals(topic)) {
        rows.compute(
            new String(record.key(), UTF_8),
            (key, old) ->
                record.value() == null
                    ? null
                    : new String(record.value(), UTF_8).replace('"', '\''));
      }
    }
    return rows;
  }

  /** A table's rows, once its sink has read its topic's partitions, one after another. */
  List<String> table(String name, Random random) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, partitions.size()).boxed().toList());
    Collections.shuffle(order, random);
    Map<String, byte[]> rows = new TreeMap<>();
    toTargets.stream()
        .filter(record -> record.topic().equals(Topics.SINKS + name))
        .sorted(Comparator.comparing(record -> order.indexOf(record.partition())))
        .forEachOrdered(
            record ->
                rows.compute(HexFormat.of().formatHex(record.key()), (key, old) -> record.value()));
    return rows.values().stream()
        .map(row -> new String(TypedTarget.asJson(row), UTF_8).replace('"', '\''))
        .toList();
  }

  void refuse(int partition, StoredRefusal refusal) {
    partitions.get(partition).task.fromCommands(commands++, new StoredCommand(refusal));
  }

  List<StoredReject> openRejects(int partition) {
    Partition of = partitions.get(partition);
    Ledger ledger = new Ledger(of.ledger);
    return LongStream.rangeClosed(
            1, Math.max(of.offset, of.offsets.isEmpty() ? 0 : positions().of(partition).getRead()))
        .mapToObj(ledger::openReject)
        .filter(Objects::nonNull)
        .toList();
  }

  /** Delivers the partition's next shuffled record, if it has one. */
  void shuffle(int partition) {
    endTurns();
    Partition into = partitions.get(partition);
    if (!into.shuffle.isEmpty()) {
      OutputRecord next = into.shuffle.remove();
      into.task.fromShuffle(0, next.key(), next.value());
    }
    into.task.carryOn();
    endTurns();
  }

  private void endTurns() {
    partitions.forEach(each -> each.task.endTurn());
  }

  void finish() {
    endTurns();
    while (partitions.stream()
        .anyMatch(each -> !each.shuffle.isEmpty() || each.task.hasUnfinishedWork())) {
      IntStream.range(0, partitions.size()).forEach(this::shuffle);
    }
  }

  void tick(int partition) {
    FlowTask task = partitions.get(partition).task;
    if (task.isTicking()) {
      task.tick();
    }
  }

  /** Sends each task once more some of the marks that it got while the flow was drained. */
  void repeatMarks(Random random) {
    partitions.stream()
        .filter(each -> !each.marksAtEnd.isEmpty())
        .forEach(
            each -> each.shuffle.add(each.marksAtEnd.get(random.nextInt(each.marksAtEnd.size()))));
  }

  boolean isTicking() {
    return partitions.stream().anyMatch(each -> each.task.isTicking());
  }

  /**
   * Lets the clock run on while the flow keeps up. With no time, it only ends what is under way.
   */
  void pass(Duration time) {
    settle();
    for (long second = 0; second < time.toSeconds(); second++) {
      now += 1_000;
      caughtUpTo = now;
      settle();
    }
  }

  /** Has some tasks deliver, tick or restart. */
  void stir(Random random) {
    random.ints(random.nextInt(6), 0, partitions.size()).forEach(this::shuffle);
    if (random.nextInt(5) == 0) {
      tick(random.nextInt(partitions.size()));
    }
    if (random.nextInt(40) == 0) {
      restart(random.nextInt(partitions.size()));
    }
  }

  StoredReject rejectOfWindow(int partition, long number) {
    long row = SourceRecord.madeRow(number);
    return new Ledger(partitions.get(partition).ledger).openReject(row);
  }

  /** The first ticks send the marks, and the second close what those allow. */
  private void settle() {
    for (int round = 0; round < 2; round++) {
      finish();
      IntStream.range(0, partitions.size()).forEach(this::tick);
    }
    finish();
  }

  /** Commits, and goes on with nothing but the stores. */
  void restart(int partition) {
    partitions.get(partition).commit();
    start(partition);
  }

  /** Commits, and gives all that Kafka would then hold, by partition, place and key. */
  Map<String, byte[]> snapshot() {
    Map<String, byte[]> all = new TreeMap<>();
    for (int number = 0; number < partitions.size(); number++) {
      Partition partition = partitions.get(number);
      partition.commit();
      String prefix = number + " ";
      Map.of("ledger ", partition.ledger, "state ", partition.state)
          .forEach(
              (name, store) ->
                  store.entries.forEach(
                      (key, value) ->
                          all.put(prefix + name + HexFormat.of().formatHex(key), value)));
      partition.shuffle.forEach(
          record -> all.put(prefix + "shuffle %04d".formatted(all.size()), record.value()));
      all.put(prefix + "offset next", Long.toString(partition.offset).getBytes(UTF_8));
    }
    return all;
  }

  /** Takes up a snapshot whose shuffle held only rows. */
  void restore(Map<String, byte[]> snapshot) {
    snapshot.forEach(
        (name, value) -> {
          String[] words = name.split(" ", -1);
          int number = Integer.parseInt(words[0]);
          Partition into = partitions.get(number);
          switch (words[1]) {
            case "ledger" -> into.ledger.put(HexFormat.of().parseHex(words[2]), value);
            case "state" -> into.state.put(HexFormat.of().parseHex(words[2]), value);
            case "shuffle" ->
                into.shuffle.add(new OutputRecord(SHUFFLE, number, null, value, List.of()));
            default -> into.offset = Long.parseLong(new String(value, UTF_8));
          }
        });
    IntStream.range(0, partitions.size()).forEach(this::start);
  }

  boolean isCrowded(int partition) {
    return partitions.get(partition).task.isCrowded();
  }

  void sweep() {
    partitions.forEach(each -> each.task.sweep());
  }

  long storedEntries() {
    partitions.forEach(each -> each.commit());
    return partitions.stream().mapToLong(each -> each.state.entries.size()).sum();
  }

  long stateWrites() {
    return partitions.stream().mapToLong(each -> each.state.writes).sum();
  }

  Counts counts() {
    return positions().counts();
  }

  Positions positions() {
    partitions.forEach(each -> each.commit());
    return new Positions(partitions.stream().map(each -> new Ledger(each.ledger).saved()).toList());
  }

  List<String> values() {
    return written.stream().map(Written::value).toList();
  }

  List<String> values(int partition) {
    return written.stream()
        .filter(each -> each.partition == partition)
        .map(Written::value)
        .toList();
  }

  @Override
  public ReadyVersion newest() {
    return version(versions.size());
  }

  @Override
  public ReadyVersion version(int number) {
    return versions.get(number - 1);
  }

  @Override
  public boolean hasDatasets(Map<String, Integer> versions) {
    return versions.isEmpty();
  }

  @Override
  public boolean isEnding() {
    return drained;
  }

  @Override
  public boolean isDrained() {
    return drained;
  }

  @Override
  public ReprocessingRange history() {
    return history;
  }

  @Override
  public long attempt() {
    return versions.size();
  }

  @Override
  public void blocked(long attempt, UnavailableException outage) {}

  @Override
  public void committing(long oldestTimestamp) {}

  @Override
  public long caughtUpTo() {
    return caughtUpTo;
  }

  @Override
  public long caughtUpTo(String topic, int partition) {
    return readToItsEnd.contains(topic + "/" + partition) ? now : caughtUpTo;
  }

  private void start(int number) {
    Partition partition = partitions.get(number);
    if (partition.task != null) {
      partition.task.close();
    }
    partition.task = new FlowTask(flow, number, partition.ledger, partition.state, this::write);
  }

  private void write(OutputRecord record, long timestamp) {
    if (!List.of(SHUFFLE, REJECTS, "commands").contains(record.topic())) {
      toTargets.add(record);
    }
    if (record.topic().equals(SHUFFLE)) {
      partitions.get(record.partition()).shuffle.add(record);
      if (drained && Arrays.equals(record.key(), new byte[] {'m'})) {
        partitions.get(record.partition()).marksAtEnd.add(record);
      }
    } else if (record.topic().equals(REJECTS)) {
      rejected.add(
          record.value() == null ? "null" : new String(record.value(), UTF_8).replace('"', '\''));
    } else if (record.topic().equals("out")) {
      String value =
          record.value() == null ? "null" : new String(record.value(), UTF_8).replace('"', '\'');
      written.add(
          new Written(Objects.requireNonNullElse(record.partition(), -1), value, timestamp));
    }
  }

  private TopicConstraints topic(String name) {
    return new TopicConstraints(
        name,
        name,
        partitions.size(),
        TopicConstraints.Placement.BY_SOURCE,
        compacted,
        Topics.INTERNAL_RECORD_BYTES,
        Long.MAX_VALUE,
        Long.MAX_VALUE);
  }
}
