package io.refinery.connectors.debezium;

import io.refinery.connectors.avro.AvroTypes;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A schema of Kafka Connect's, whether JSON or Avro carried it.
 *
 * @param stored the type of its values, before any semantic is applied
 * @param members a struct's fields
 * @param items the type of an array's items, or of a map's values
 * @param fallback its default, as text
 */
public record ConnectType(
    Type stored,
    @Nullable SemanticType semantic,
    Map<?, ?> parameters,
    Map<String, ConnectType> members,
    @Nullable ConnectType items,
    @Nullable String fallback) {

  /** For values that came without a schema, and stay as they are. */
  static final ConnectType NONE = new ConnectType(Type.ANY, null, Map.of(), Map.of(), null, null);

  public static ConnectType ofJson(@Nullable Object json) {
    if (!(json instanceof Map<?, ?> schema)) {
      return NONE;
    }
    Map<String, ConnectType> members = new LinkedHashMap<>();
    if (schema.get("fields") instanceof List<?> fields) {
      for (Object field : fields) {
        if (field instanceof Map<?, ?> named && named.get("field") instanceof String name) {
          members.put(name, ofJson(field));
        }
      }
    }
    Object items = schema.containsKey("items") ? schema.get("items") : schema.get("values");
    Object fallback = schema.get("default");
    return new ConnectType(
        stored(String.valueOf(schema.get("type"))),
        SemanticType.named(schema.get("name")),
        schema.get("parameters") instanceof Map<?, ?> parameters ? parameters : Map.of(),
        members,
        items == null ? null : ofJson(items),
        fallback == null ? null : Values.text(fallback));
  }

  static ConnectType ofAvro(Schema schema) {
    return ofAvro(schema, new HashMap<>());
  }

  /** The one branch that is not null, or else the schema itself. */
  static Schema present(Schema schema) {
    List<Schema> branches =
        schema.isUnion()
            ? schema.getTypes().stream().filter(branch -> !branch.isNullable()).toList()
            : List.of();
    return branches.size() == 1 ? branches.get(0) : schema;
  }

  static @Nullable SemanticType semanticOf(Schema schema) {
    return SemanticType.named(
        Objects.requireNonNullElse(schema.getProp("connect.name"), schema.getFullName()));
  }

  ConnectType member(String name) {
    return members.getOrDefault(name, NONE);
  }

  Type type() {
    return semantic == null ? stored : semantic.type();
  }

  /** What a value of this type means, or a {@link Failure}. */
  public @Nullable Object read(@Nullable Object value) {
    if (value == null) {
      return null;
    } else if (semantic != null) {
      return semantic.read(value, parameters);
    } else if (value instanceof Map<?, ?> object && (items != null || !members.isEmpty())) {
      return readObject(object);
    } else if (value instanceof List<?> list && items != null) {
      List<@Nullable Object> read = new ArrayList<>();
      list.forEach(item -> read.add(items.read(item)));
      return failureOr(read, Collections.unmodifiableList(read));
    } else if (stored == Type.DOUBLE && value instanceof Number number) {
      return number.doubleValue();
    }
    return value instanceof String text ? readText(text) : value;
  }

  /** JSON has no other way to hold bytes, or a number that is not finite. */
  private Object readText(String text) {
    try {
      return switch (stored) {
        case BYTES -> new Bytes(SemanticType.bytes(text));
        case DOUBLE -> Double.valueOf(text);
        default -> text;
      };
    } catch (IllegalArgumentException e) {
      return Failure.of(text, "is not " + Values.describe(stored) + ", as its schema says");
    }
  }

  private Object readObject(Map<?, ?> object) {
    Map<String, @Nullable Object> read = new LinkedHashMap<>();
    object.forEach(
        (key, value) -> {
          String name = String.valueOf(key);
          read.put(name, (items == null ? member(name) : items).read(value));
        });
    return failureOr(read.values(), Collections.unmodifiableMap(read));
  }

  private static Object failureOr(Collection<@Nullable Object> parts, Object whole) {
    for (Object part : parts) {
      if (part instanceof Failure) {
        return part;
      }
    }
    return whole;
  }

  /** A record may be used many times, and even within itself. */
  private static ConnectType ofAvro(Schema given, Map<String, ConnectType> records) {
    Schema schema = present(given);
    ConnectType known = records.get(schema.getFullName());
    if (known != null) {
      return known;
    }
    Map<String, ConnectType> members = new LinkedHashMap<>();
    if (schema.getType() == Schema.Type.RECORD) {
      records.put(schema.getFullName(), NONE);
      schema
          .getFields()
          .forEach(
              each -> members.put(each.name(), ofAvro(each.schema(), records).orDefault(each)));
    }
    ConnectType type =
        new ConnectType(
            AvroTypes.type(schema),
            semanticOf(schema),
            schema.getObjectProp("connect.parameters") instanceof Map<?, ?> map ? map : Map.of(),
            members,
            switch (schema.getType()) {
              case ARRAY -> ofAvro(schema.getElementType(), records);
              case MAP -> ofAvro(schema.getValueType(), records);
              default -> null;
            },
            Objects.toString(schema.getObjectProp("connect.default"), null));
    records.replace(schema.getFullName(), type);
    return type;
  }

  /** Not every converter repeats a field's default in its type. */
  private ConnectType orDefault(Schema.Field field) {
    Object given = field.defaultVal();
    return fallback == null
            && (given instanceof String || given instanceof Number || given instanceof Boolean)
        ? new ConnectType(stored, semantic, parameters, members, items, given.toString())
        : this;
  }

  private static Type stored(String name) {
    return switch (name) {
      case "int8", "int16", "int32", "int64" -> Type.INTEGER;
      case "float", "double", "float32", "float64" -> Type.DOUBLE;
      case "boolean" -> Type.BOOLEAN;
      case "string" -> Type.STRING;
      case "bytes" -> Type.BYTES;
      case "array" -> Type.LIST;
      case "struct" -> Type.OBJECT;
      default -> Type.ANY;
    };
  }
}
