package io.refinery.connectors.debezium;

import io.refinery.connectors.avro.AvroTypes;
import io.refinery.contracts.Limits;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.ShapeCache;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Unwraps Debezium's events and keys, read from JSON or Avro. One instance serves one thread. */
public final class Debezium {
  private static final int MOST_SCHEMAS_REMEMBERED = 64;
  private static final Set<String> OF_A_HEARTBEAT = Set.of("ts_ms", "ts_us", "ts_ns");

  private final IdentityHashMap<Schema, ConnectType> types = new IdentityHashMap<>();
  private final ShapeCache shapes = new ShapeCache();
  private final ByteSink spelling = new ByteSink(256);

  private record Typed(@Nullable Object payload, ConnectType type) {}

  /**
   * A record that could be read becomes a {@link ChangeEvent}, if only one that says why it is
   * none.
   */
  public Reading unwrap(Reading reading) {
    if (!(reading instanceof Fields record)) {
      return reading;
    }
    Typed typed = open(record);
    if (typed.payload == null) {
      return Event.signal(record);
    }
    Map<?, ?> event = typed.payload instanceof Map<?, ?> object ? object : Map.of();
    if (!(event.get("op") instanceof String op)) {
      return !event.isEmpty() && OF_A_HEARTBEAT.containsAll(event.keySet())
          ? Event.signal(record)
          : Event.refused(record, "not a Debezium change event, as it has no \"op\"");
    }
    return switch (op) {
      case "c", "r", "u", "d" -> change(record, op, event, typed.type);
      case "m" -> Event.signal(record);
      case "t" -> Event.truncate(record, event);
      default -> Event.refused(record, "Debezium has no operation " + Values.quote(op));
    };
  }

  /** The columns of an event's key, or a {@link Failure}. */
  public @Nullable Object key(Fields record) {
    Typed typed = open(record);
    return typed.type.read(typed.payload);
  }

  /** The columns of a change's row, with the types that its schema gives, or else {@code any}. */
  public static List<Column> columnsOf(ChangeEvent change) {
    RowImage row = ((Event) change).row();
    return IntStream.range(0, row.shape().size())
        .mapToObj(field -> new Column(row.shape().name(field), row.typeOf(field)))
        .toList();
  }

  private Event change(Fields record, String op, Map<?, ?> event, ConnectType type) {
    Map<?, ?> before = event.get("before") instanceof Map<?, ?> columns ? columns : Map.of();
    Map<?, ?> after = event.get("after") instanceof Map<?, ?> columns ? columns : Map.of();
    if (Math.max(before.size(), after.size()) > Limits.COLUMNS) {
      return Event.refused(record, "its row has more fields than the limit of " + Limits.COLUMNS);
    }
    RowImage former =
        before.isEmpty()
            ? null
            : new RowImage(shape(before), before, Map.of(), type.member("before"));
    Object connector = event.get("source") instanceof Map<?, ?> from ? from.get("connector") : null;
    boolean mayFillIn = connector == null || connector.equals("postgresql");
    if (op.equals("d")) {
      return Event.delete(record, event, former, mayFillIn);
    } else if (after.isEmpty()) {
      return Event.refused(record, "the event has no row under \"after\"");
    }
    RowImage row = new RowImage(shape(after), after, before, type.member("after"));
    return new Event(record, event, ChangeEvent.Kind.ROW, null, row, former, mayFillIn);
  }

  private Typed open(Fields record) {
    Map<String, @Nullable Object> whole = new Row(record, new Origin.Numbered(1)).toObject();
    Schema avro = AvroTypes.writerOf(record);
    if (avro != null) {
      return new Typed(whole, type(avro));
    } else if (!whole.containsKey("payload") || !whole.containsKey("schema") || whole.size() > 2) {
      return new Typed(whole, ConnectType.NONE);
    }
    return new Typed(whole.get("payload"), ConnectType.ofJson(whole.get("schema")));
  }

  private ConnectType type(Schema schema) {
    if (types.size() > MOST_SCHEMAS_REMEMBERED) {
      types.clear();
    }
    return types.computeIfAbsent(schema, ConnectType::ofAvro);
  }

  private Shape shape(Map<?, ?> columns) {
    spelling.clear();
    columns.keySet().forEach(name -> Json.write(name, spelling));
    return shapes.of(
        spelling, () -> Shape.of(columns.keySet().stream().map(String::valueOf).toList()));
  }
}
