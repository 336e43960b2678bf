package io.refinery.connectors.iceberg;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.ExactNumbers;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Iceberg's types and values as a flow has them. */
final class IcebergValues {
  private IcebergValues() {}

  /** Null for a type that no flow has, or that holds one. */
  static @Nullable Type typeOf(org.apache.iceberg.types.Type type) {
    if (type.isNestedType()
        && type.asNestedType().fields().stream().anyMatch(field -> typeOf(field.type()) == null)) {
      return null;
    }
    return switch (type.typeId()) {
      case BOOLEAN -> Type.BOOLEAN;
      case INTEGER, LONG -> Type.INTEGER;
      case FLOAT, DOUBLE -> Type.DOUBLE;
      case DECIMAL -> Type.DECIMAL;
      case DATE -> Type.DATE;
      case TIME -> Type.TIME;
      case TIMESTAMP, TIMESTAMP_NANO -> Type.TIMESTAMP;
      case STRING, UUID -> Type.STRING;
      case FIXED, BINARY -> Type.BYTES;
      case LIST -> Type.LIST;
      case STRUCT, MAP -> Type.OBJECT;
      case UNKNOWN -> Type.ANY;
      default -> null;
    };
  }

  static String describe(org.apache.iceberg.types.Type type) {
    return type.isNestedType() ? Text.lower(type.typeId().name()) : type.toString();
  }

  static Column columnOf(NestedField field) {
    org.apache.iceberg.types.Type type = field.type();
    Column column =
        new Column(field.name(), requireNonNull(typeOf(type))).describedAs(null, field.doc());
    if (type.isStructType()) {
      List<Column> fields =
          type.asStructType().fields().stream().map(IcebergValues::columnOf).toList();
      return column.holding(Contents.ofFields(fields, RowSchema.Extent.NAMED));
    }
    return type.typeId() == TypeID.LIST
        ? column.holding(Contents.ofItems(columnOf(type.asListType().fields().get(0))))
        : column;
  }

  static boolean isLocalTimestamp(org.apache.iceberg.types.Type type) {
    return type.equals(Types.TimestampType.withoutZone())
        || type.equals(Types.TimestampNanoType.withoutZone());
  }

  /** A value of one of Iceberg's generic records. */
  static @Nullable Object read(@Nullable Object value) {
    if (value == null || value instanceof String || value instanceof Long) {
      return value;
    } else if (value instanceof Integer whole) {
      return whole.longValue();
    } else if (value instanceof Float real) {
      return ExactNumbers.widen(real);
    } else if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    } else if (value instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC);
    } else if (value instanceof UUID || value instanceof CharSequence) {
      return value.toString();
    } else if (value instanceof ByteBuffer bytes) {
      return new Bytes(ByteBuffers.toByteArray(bytes));
    } else if (value instanceof byte[] bytes) {
      return new Bytes(bytes);
    } else if (value instanceof List<?> list) {
      List<@Nullable Object> items = new ArrayList<>(list.size());
      list.forEach(item -> items.add(read(item)));
      return items;
    }
    return value instanceof Record || value instanceof Map ? members(value) : value;
  }

  private static Map<String, @Nullable Object> members(Object object) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    if (object instanceof Record record) {
      for (int field = 0; field < record.size(); field++) {
        members.put(record.struct().fields().get(field).name(), read(record.get(field)));
      }
    } else {
      ((Map<?, ?>) object)
          .forEach(
              (key, value) -> members.put(Values.text(requireNonNull(read(key))), read(value)));
    }
    return members;
  }
}
