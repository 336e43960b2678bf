package io.refinery.connectors.iceberg;

import io.refinery.connectors.SchemaMismatchException;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Json;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Makes Iceberg's records of rows. What a column would change is a reject instead. */
final class RecordBinder {
  private final StructType struct;
  private final Set<Integer> keyIds;
  private final boolean ignoresStrangers;
  private final IdentityHashMap<StructType, Layout> layouts = new IdentityHashMap<>();
  private final PerShape<int[]> fieldsByPosition = new PerShape<>(this::fieldsOf);

  private record Layout(Shape names, GenericRecord empty) {}

  /**
   * @param ignoresStrangers whether values for which the schema has no field are left out
   */
  RecordBinder(Schema schema, Set<Integer> keyIds, boolean ignoresStrangers) {
    struct = schema.asStruct();
    this.keyIds = keyIds;
    this.ignoresStrangers = ignoresStrangers;
  }

  static Shape shapeOf(StructType struct) {
    return Shape.of(struct.fields().stream().map(NestedField::name).toList());
  }

  /** The row as a {@link Record}, or a {@link Reject}. */
  Object bind(Row row) {
    Record record = layout(struct).empty.copy();
    int[] fields = fieldsByPosition.of(row.shape());
    boolean[] given = new boolean[record.size()];
    String column = "";
    try {
      for (int position = 0; position < fields.length; position++) {
        column = row.shape().name(position);
        if (fields[position] != Shape.ABSENT) {
          org.apache.iceberg.types.Type type = struct.fields().get(fields[position]).type();
          Object value =
              type.equals(Types.StringType.get()) ? row.text(position) : row.get(position);
          record.set(fields[position], value == null ? null : convert(value, type));
          given[fields[position]] = true;
        } else if (!ignoresStrangers && row.get(position) != null) {
          throw new SchemaMismatchException("the table has no such column");
        }
      }
      for (int field = 0; field < given.length; field++) {
        column = struct.fields().get(field).name();
        complete(record, field, given[field]);
      }
      return record;
    } catch (SchemaMismatchException mismatch) {
      return new Reject(Reject.TARGET, column, mismatch.explain(column));
    }
  }

  private int[] fieldsOf(Shape shape) {
    Shape names = layout(struct).names;
    int[] fields = new int[shape.size()];
    for (int position = 0; position < fields.length; position++) {
      int field = names.find(shape.name(position));
      boolean best = field != Shape.ABSENT && shape.find(names.name(field)) == position;
      fields[position] = best ? field : Shape.ABSENT;
    }
    return fields;
  }

  private Layout layout(StructType type) {
    return layouts.computeIfAbsent(
        type, each -> new Layout(shapeOf(each), GenericRecord.create(each)));
  }

  private void complete(Record record, int position, boolean given) {
    NestedField field = record.struct().fields().get(position);
    if (!given && field.writeDefault() != null) {
      record.set(position, GenericDataUtil.internalToGeneric(field.type(), field.writeDefault()));
    } else if (record.get(position) == null && keyIds.contains(field.fieldId())) {
      throw new SchemaMismatchException("a key cannot be null");
    } else if (record.get(position) == null && field.isRequired()) {
      throw new SchemaMismatchException("the table does not allow null here");
    }
  }

  private Object convert(Object value, org.apache.iceberg.types.Type type) {
    return switch (type.typeId()) {
      case STRUCT -> struct(nested(value, Map.class, type), type.asStructType());
      case LIST -> list(nested(value, List.class, type), type.asListType());
      case MAP -> map(nested(value, Map.class, type), type.asMapType());
      default -> ScalarCoercion.convert(value, type);
    };
  }

  /** Text that spells a list or an object is taken for one, as a CSV file has no other way. */
  private static <T> T nested(Object value, Class<T> kind, org.apache.iceberg.types.Type type) {
    Object parsed = value instanceof String text ? Json.parse(text) : value;
    if (!kind.isInstance(parsed)) {
      throw ScalarCoercion.unfit(value, "does not fit", type);
    }
    return kind.cast(parsed);
  }

  private Record struct(Map<?, ?> members, StructType type) {
    Layout layout = layout(type);
    Record record = layout.empty.copy();
    boolean[] given = new boolean[record.size()];
    Object name = "";
    try {
      for (Map.Entry<?, ?> member : members.entrySet()) {
        name = member.getKey();
        Object value = member.getValue();
        int field = layout.names.find((String) name);
        if (field != Shape.ABSENT && !given[field]) {
          record.set(field, value == null ? null : convert(value, type.fields().get(field).type()));
          given[field] = true;
        } else if (!ignoresStrangers && value != null) {
          throw new SchemaMismatchException("the table has no such field");
        }
      }
      for (int field = 0; field < given.length; field++) {
        name = type.fields().get(field).name();
        complete(record, field, given[field]);
      }
      return record;
    } catch (SchemaMismatchException mismatch) {
      throw mismatch.inside("." + name);
    }
  }

  private List<@Nullable Object> list(List<?> items, Types.ListType type) {
    List<@Nullable Object> converted = new ArrayList<>(items.size());
    try {
      items.forEach(item -> converted.add(inner(item, type.fields().get(0))));
      return converted;
    } catch (SchemaMismatchException mismatch) {
      throw mismatch.inside("[" + converted.size() + "]");
    }
  }

  private Map<Object, @Nullable Object> map(Map<?, ?> members, Types.MapType type) {
    Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
    members.forEach(
        (name, value) -> {
          try {
            Object key = convert(name, type.keyType());
            if (converted.containsKey(key)) {
              throw ScalarCoercion.unfit(name, "would repeat a key of", type);
            }
            converted.put(key, inner(value, type.fields().get(1)));
          } catch (SchemaMismatchException mismatch) {
            throw mismatch.inside("." + name);
          }
        });
    return converted;
  }

  private @Nullable Object inner(@Nullable Object value, NestedField field) {
    if (value == null && field.isRequired()) {
      throw new SchemaMismatchException("the table does not allow null here");
    }
    return value == null ? null : convert(value, field.type());
  }
}
