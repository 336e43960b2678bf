package io.refinery.connectors.avro;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** What the values seen in one place have in common, and the Avro type that suits them. */
final class Sketch {
  /** The decimal that most tools can read. Values that come near its edges get a wider one. */
  private static final LogicalTypes.Decimal USUAL = LogicalTypes.decimal(38, 18);

  private static final int USUAL_DIGITS = 14;

  /** Room for a quotient's 34 digits, and for the digits of a double. */
  private static final LogicalTypes.Decimal WIDE = LogicalTypes.decimal(76, 38);

  /** Objects with more names than this hold data in them, and are better off as a map. */
  private static final int MOST_FIELDS = 200;

  private final Set<Type> types = EnumSet.noneOf(Type.class);
  private final List<@Nullable Object> items = new ArrayList<>();
  private final Map<String, List<@Nullable Object>> members = new LinkedHashMap<>();
  // The most digits on either side of a decimal's point.
  private int digits;
  private boolean nanos;

  /** Where the flow knows the values' type, only those of that type add detail to it. */
  Sketch(Type known, Iterable<? extends @Nullable Object> values) {
    types.add(known);
    for (Object value : values) {
      if (known == Type.ANY || known.or(Values.typeOf(value)) == known) {
        add(value);
      }
    }
    types.removeIf(type -> type == Type.ANY || (known != Type.ANY && type != known));
  }

  /**
   * The type, which is {@code null} while no value has been seen.
   *
   * @param path a full name that no other place in the schema has
   */
  Schema schema(String path) {
    Set<Type> held = EnumSet.copyOf(types);
    if (held.contains(Type.DECIMAL)) {
      held.remove(Type.INTEGER);
    }
    List<Schema> branches = new ArrayList<>();
    Set<Schema.Type> stored = EnumSet.noneOf(Schema.Type.class);
    for (Type type : held) {
      // A union holds one type of each storage, so a timestamp beside integers goes as text.
      Schema branch = branch(type, path);
      if (stored.add(branch.getType())) {
        branches.add(branch);
      } else if (stored.add(Schema.Type.STRING)) {
        branches.add(Schema.create(Schema.Type.STRING));
      }
    }
    return branches.isEmpty() ? Schema.create(Schema.Type.NULL) : AvroTypes.unionOf(branches);
  }

  private void add(@Nullable Object value) {
    types.add(Values.typeOf(value));
    if (value instanceof BigDecimal number) {
      digits = Math.max(digits, number.precision() - number.scale());
      digits = Math.max(digits, number.stripTrailingZeros().scale());
    } else if (value instanceof Instant instant) {
      nanos |= !instant.truncatedTo(ChronoUnit.MICROS).equals(instant);
    } else if (value instanceof List<?> list) {
      items.addAll(list);
    } else if (value instanceof Map<?, ?> object) {
      object.forEach(
          (name, member) ->
              members.computeIfAbsent((String) name, first -> new ArrayList<>()).add(member));
    }
  }

  private Schema branch(Type type, String path) {
    return switch (type) {
      case STRING, ANY -> Schema.create(Schema.Type.STRING);
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case INTEGER -> Schema.create(Schema.Type.LONG);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case BYTES -> Schema.create(Schema.Type.BYTES);
      case DECIMAL -> decimal().addToSchema(Schema.create(Schema.Type.BYTES));
      case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case TIME -> LogicalTypes.timeMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case TIMESTAMP ->
          (nanos ? LogicalTypes.timestampNanos() : LogicalTypes.timestampMicros())
              .addToSchema(Schema.create(Schema.Type.LONG));
      case LIST -> Schema.createArray(optional(items, path + ".item"));
      case OBJECT -> members.size() > MOST_FIELDS ? map(path) : record(path);
    };
  }

  private LogicalType decimal() {
    if (digits <= USUAL_DIGITS) {
      return USUAL;
    }
    return digits <= WIDE.getScale() ? WIDE : LogicalTypes.bigDecimal();
  }

  private Schema map(String path) {
    List<@Nullable Object> values = new ArrayList<>();
    members.values().forEach(values::addAll);
    return Schema.createMap(optional(values, path + ".value"));
  }

  private Schema record(String path) {
    Set<String> paths = new HashSet<>(Set.of("item", "value"));
    List<FieldDraft> fields = new ArrayList<>();
    members.forEach(
        (name, values) ->
            fields.add(
                FieldDraft.optional(
                    name, optional(values, path + "." + AvroNames.claim(name, paths)))));
    return Schema.createRecord(
        path + "_record", null, null, false, FieldDraft.build(fields, new HashSet<>()));
  }

  private static Schema optional(List<@Nullable Object> values, String path) {
    return AvroTypes.orNull(new Sketch(Type.ANY, values).schema(path));
  }
}
