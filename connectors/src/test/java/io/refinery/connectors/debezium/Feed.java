package io.refinery.connectors.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.plan.StreamListener;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.HeldState;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A flow that is fed records one by one. Single quotes in JSON stand for double ones. */
final class Feed implements StreamListener {
  static final String TABLE = "{connection: db, table: t, mode: upsert, keys: [id]}";
  static final String DELETING = TABLE.replace("}", ", filtered: delete}");

  private final Plan plan;
  private final boolean readsChanges;
  private final Debezium debezium = new Debezium();
  private final Map<Bytes, KeyState> states = new HashMap<>();
  private final List<String> endings = new ArrayList<>();
  private String newKey;

  private Feed(String source, String steps, String targets) {
    Flow flow =
        Flow.parse(
            "{name: f, source: {topic: in%s}, steps: [%s], targets: [%s]}"
                .formatted(source, steps, targets));
    Dataset nobody = new Dataset(RowSchema.UNKNOWN, action -> {});
    plan = Plan.compile(flow, RowSchema.UNKNOWN, Environment.stream(name -> nobody));
    readsChanges = flow.source(0).envelope() != null;
  }

  static Feed ofChanges(String steps, String targets) {
    return ofChanges("", steps, targets);
  }

  static Feed ofChanges(String source, String steps, String targets) {
    return new Feed(", envelope: debezium" + source, steps, targets);
  }

  static Feed ofRows(String steps, String targets) {
    return ofRows("", steps, targets);
  }

  static Feed ofRows(String source, String steps, String targets) {
    return new Feed(source, steps, targets);
  }

  static Fields read(String json) {
    return (Fields) new JsonRowReader().read(json.replace('\'', '"').getBytes(UTF_8));
  }

  List<String> notes() {
    return plan.notes().stream().map(Problem::message).toList();
  }

  Feed withNewKeyHeader(String json) {
    newKey = json.replace('\'', '"');
    return this;
  }

  /** What becomes of an event whose record has this key. */
  List<String> event(String key, String op, String before, String after) {
    return send(key, "{'op':'%s','before':%s,'after':%s}".formatted(op, before, after));
  }

  List<String> send(String key, String value) {
    endings.clear();
    Origin origin = origin(key == null ? null : Json.parse(key.replace('\'', '"')));
    if (value == null) {
      plan.tombstone(origin, this);
    } else {
      plan.run(
          new Row(readsChanges ? (Fields) debezium.unwrap(read(value)) : read(value), origin),
          this);
    }
    return endings.stream().map(ending -> ending.replace('"', '\'')).toList();
  }

  private Origin origin(Object key) {
    return new Origin() {
      @Override
      public long row() {
        return 1;
      }

      @Override
      public Object key() {
        return key;
      }

      @Override
      public Instant time() {
        return Instant.EPOCH;
      }

      @Override
      public String header(String name) {
        return name.equals("__debezium.newkey") ? newKey : null;
      }
    };
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    endings.add("put " + row);
  }

  @Override
  public void deleted(Row row, List<Deletion> deletions) {
    deletions.forEach(deletion -> endings.add("delete " + Json.write(deletion.key())));
  }

  @Override
  public void truncated(Row row, List<Integer> targets) {
    endings.add("truncate " + targets);
  }

  @Override
  public void filtered(Row row) {
    endings.add("filtered");
  }

  @Override
  public void rejected(Row row, Reject reject) {
    endings.add("rejected at " + reject.step() + ": " + reject.reason());
  }

  @Override
  public void failed(Row row, Reject reject) {
    endings.add("failed");
  }

  @Override
  public void keyed(Row row, Stage stage, int input, byte[] key) {
    KeyState state = states.computeIfAbsent(new Bytes(key), k -> new HeldState(null));
    plan.follow(row, stage, ((KeyedAction) stage.action()).apply(row, state), this);
  }
}
