package io.refinery.connectors.avro;

import io.refinery.connectors.SchemaNames;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What the values seen in one place have in common, and the Avro type that suits them. It keeps
 * none of the values.
 */
final class TypeSketch {
  /** Objects with more names than this hold data in them, and are better off as a map. */
  private static final int MOST_FIELDS = 200;

  private final Set<Type> types = EnumSet.noneOf(Type.class);
  private final NumberBounds magnitudes = new NumberBounds();
  private final Map<String, TypeSketch> members = new LinkedHashMap<>();
  private long values;
  private long nulls;
  private @Nullable TypeSketch items;
  // Takes the place of the members once they are too many.
  private @Nullable TypeSketch anyMember;

  /** Starts from the type that the flow knows the values to have. */
  TypeSketch(Type known) {
    if (known != Type.ANY) {
      types.add(known);
    }
  }

  /** Where the flow knows the values' type, only those of that type add detail to it. */
  static TypeSketch of(Type known, Iterable<? extends @Nullable Object> values) {
    TypeSketch sketch = new TypeSketch(known);
    for (Object value : values) {
      if (known == Type.ANY || known.or(Values.typeOf(value)) == known) {
        sketch.add(value);
      }
    }
    sketch.types.removeIf(type -> known != Type.ANY && type != known);
    return sketch;
  }

  void add(@Nullable Object value) {
    if (value == null) {
      nulls++;
      return;
    }
    values++;
    Type type = Values.typeOf(value);
    types.add(type);
    if (type == Type.LIST) {
      ((List<?>) value).forEach(items()::add);
    } else if (type == Type.OBJECT) {
      ((Map<?, ?>) value).forEach((name, member) -> member((String) name).add(member));
    } else {
      magnitudes.add(value);
    }
  }

  /**
   * The type, which is {@code null} while no value has been seen.
   *
   * @param path a full name that no other place in the schema has
   */
  Schema schema(String path, SchemaPurpose sizing) {
    Set<Type> held = EnumSet.copyOf(types);
    if (held.contains(Type.DECIMAL)) {
      held.remove(Type.INTEGER);
    }
    if (sizing != SchemaPurpose.STREAM && held.contains(Type.DOUBLE) && magnitudes.fitDoubles()) {
      held.removeAll(Set.of(Type.INTEGER, Type.DECIMAL));
    }
    List<Schema> branches = new ArrayList<>();
    Set<Schema.Type> stored = EnumSet.noneOf(Schema.Type.class);
    for (Type type : held) {
      // A union holds one type of each storage, so a timestamp beside integers goes as text.
      Schema branch = branch(type, path, sizing);
      if (stored.add(branch.getType())) {
        branches.add(branch);
      } else if (stored.add(Schema.Type.STRING)) {
        branches.add(Schema.create(Schema.Type.STRING));
      }
    }
    if (branches.size() > 1 && sizing == SchemaPurpose.PARQUET_FILE) {
      return OwnTypes.json();
    }
    return branches.isEmpty() ? Schema.create(Schema.Type.NULL) : AvroTypes.unionOf(branches);
  }

  boolean hasNull() {
    return nulls > 0;
  }

  /** Whether all its values are objects, with few enough names to be a record's. */
  boolean holdsRecords() {
    return anyMember == null && Set.of(Type.OBJECT).containsAll(types);
  }

  boolean holdsLists() {
    return Set.of(Type.LIST).containsAll(types);
  }

  Set<String> memberNames() {
    return members.keySet();
  }

  /** What was seen of a member, or else what the flow knows of it. */
  TypeSketch member(Column known) {
    TypeSketch seen = members.get(known.name());
    return seen == null ? new TypeSketch(known.type()) : seen;
  }

  /** Whether some of its objects were without this member. */
  boolean sometimesLacks(TypeSketch member) {
    return member.values + member.nulls < values;
  }

  /** The same objects, taken as maps. */
  TypeSketch asMap() {
    TypeSketch map = new TypeSketch(Type.OBJECT);
    map.anyMember();
    map.addAll(this);
    return map;
  }

  TypeSketch items() {
    if (items == null) {
      items = new TypeSketch(Type.ANY);
    }
    return items;
  }

  private TypeSketch member(String name) {
    return anyMember == null && (members.size() < MOST_FIELDS || members.containsKey(name))
        ? members.computeIfAbsent(name, first -> new TypeSketch(Type.ANY))
        : anyMember();
  }

  private TypeSketch anyMember() {
    if (anyMember == null) {
      anyMember = new TypeSketch(Type.ANY);
      members.values().forEach(anyMember::addAll);
      members.clear();
    }
    return anyMember;
  }

  private void addAll(TypeSketch other) {
    types.addAll(other.types);
    magnitudes.addAll(other.magnitudes);
    if (other.items != null) {
      items().addAll(other.items);
    }
    if (other.anyMember != null) {
      anyMember().addAll(other.anyMember);
    }
    other.members.forEach((name, member) -> member(name).addAll(member));
  }

  private Schema branch(Type type, String path, SchemaPurpose sizing) {
    return switch (type) {
      case STRING, ANY -> Schema.create(Schema.Type.STRING);
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case INTEGER -> Schema.create(Schema.Type.LONG);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case BYTES -> Schema.create(Schema.Type.BYTES);
      case DECIMAL -> magnitudes.decimal(sizing);
      case DATE -> magnitudes.date(sizing);
      case TIME -> magnitudes.time(sizing);
      case TIMESTAMP -> magnitudes.timestamp(sizing);
      case LIST -> Schema.createArray(items().optional(path + ".item", sizing));
      case OBJECT ->
          anyMember == null
              ? record(path, sizing)
              : Schema.createMap(anyMember.optional(path + ".value", sizing));
    };
  }

  private Schema record(String path, SchemaPurpose sizing) {
    Set<String> paths = new HashSet<>(Set.of("item", "value"));
    List<FieldDraft> fields = new ArrayList<>();
    members.forEach(
        (name, member) ->
            fields.add(
                FieldDraft.optional(
                    name, member.optional(path + "." + SchemaNames.claim(name, paths), sizing))));
    return AvroTypes.record(path + "_record", fields);
  }

  private Schema optional(String path, SchemaPurpose sizing) {
    return AvroTypes.orNull(schema(path, sizing));
  }
}
