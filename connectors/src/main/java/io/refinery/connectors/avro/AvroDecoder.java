package io.refinery.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.ExactNumbers;
import io.refinery.connectors.SchemaMismatchException;
import io.refinery.contracts.Limits;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads Avro's binary form as values. It trusts no length or count in the bytes, which Avro's own
 * decoder would allocate before finding the input too short.
 */
public final class AvroDecoder {
  private static final int UUID_BYTES = 16;

  /** Nulls and empty records take no bytes, but a small record must not take much memory. */
  private static final int VALUES_PER_BYTE = 10;

  private final byte[] bytes;
  private final long mostValues;
  private int at;
  private int values;

  public AvroDecoder(byte[] bytes, int from) {
    this.bytes = bytes;
    at = from;
    mostValues =
        Math.min(Limits.AVRO_VALUES, Limits.COLUMNS + (long) VALUES_PER_BYTE * bytes.length);
  }

  int position() {
    return at;
  }

  void requireEnd() {
    if (at < bytes.length) {
      throw new SchemaMismatchException(
          "it goes on for " + (bytes.length - at) + " more bytes than its schema");
    }
  }

  /** The branch that the next value takes, where the schema is a union. */
  public Schema branch(Schema schema) {
    return schema.isUnion() ? choose(schema.getTypes(), "a union's branch") : schema;
  }

  public @Nullable Object read(Schema schema, int depth) {
    if (depth > Limits.NESTING) {
      throw new SchemaMismatchException("it is nested deeper than the limit of " + Limits.NESTING);
    } else if (++values > mostValues) {
      throw tooManyValues();
    }
    return switch (AvroKind.of(schema)) {
      case NULL -> null;
      case BOOLEAN -> truth();
      case INT -> (long) smallNumber();
      case LONG -> number();
      case FLOAT -> ExactNumbers.widen(littleEndian(Float.BYTES).getFloat());
      case DOUBLE -> littleEndian(Double.BYTES).getDouble();
      case DECIMAL ->
          ExactNumbers.decimal(
              block(schema), ((LogicalTypes.Decimal) schema.getLogicalType()).getScale());
      case BIG_DECIMAL -> new AvroDecoder(block(schema), 0).bigDecimal();
      case STRING -> text();
      case JSON -> json();
      case ENUM -> choose(schema.getEnumSymbols(), "an enum's symbol");
      case UUID -> schema.getType() == Schema.Type.FIXED ? uuid() : text();
      case BYTES -> new Bytes(block(schema));
      case DATE -> LocalDate.ofEpochDay(smallNumber());
      case TIME -> AvroTimes.time(number(), schema);
      case TIMESTAMP, LOCAL_TIMESTAMP -> AvroTimes.instant(number(), schema);
      case ARRAY -> list(schema.getElementType(), depth + 1);
      case MAP -> map(schema.getValueType(), depth + 1);
      case RECORD -> record(schema, depth + 1);
      case UNION -> union(schema, depth);
    };
  }

  private @Nullable Object union(Schema union, int depth) {
    Schema branch = branch(union);
    Object value = read(branch, depth);
    return branch.getType() == Schema.Type.RECORD
            && value instanceof Map<?, ?> object
            && !(union.getTypes().size() == 2 && union.isNullable())
        ? new UnionRecord(branch.getFullName(), object)
        : value;
  }

  private List<@Nullable Object> list(Schema item, int depth) {
    List<@Nullable Object> list = new ArrayList<>();
    for (long left = blockCount(); left > 0; left = left > 1 ? left - 1 : blockCount()) {
      list.add(read(item, depth));
    }
    return Collections.unmodifiableList(list);
  }

  private Map<String, @Nullable Object> map(Schema value, int depth) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (long left = blockCount(); left > 0; left = left > 1 ? left - 1 : blockCount()) {
      String key = text();
      if (map.containsKey(key)) {
        throw new SchemaMismatchException(
            "the key " + Values.quote(key) + " occurs twice in a map");
      }
      map.put(key, read(value, depth));
    }
    return Collections.unmodifiableMap(map);
  }

  private Map<String, @Nullable Object> record(Schema schema, int depth) {
    if (schema.getFields().isEmpty()) {
      return Map.of();
    }
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    List<String> names = AvroNames.columns(schema);
    for (Schema.Field field : schema.getFields()) {
      object.put(names.get(field.pos()), read(field.schema(), depth));
    }
    return Collections.unmodifiableMap(object);
  }

  /** A negative count is followed by the block's size, for readers that skip it. */
  public long blockCount() {
    long count = number();
    if (count > mostValues || count < -mostValues) {
      throw tooManyValues();
    } else if (count < 0) {
      number();
    }
    return Math.abs(count);
  }

  private SchemaMismatchException tooManyValues() {
    return new SchemaMismatchException(
        "it holds more values than the limit of " + mostValues + " for its size");
  }

  private <T> T choose(List<T> choices, String what) {
    long index = number();
    if (index < 0 || index >= choices.size()) {
      throw new SchemaMismatchException(
          what + " is number " + index + " of only " + choices.size());
    }
    return choices.get((int) index);
  }

  private boolean truth() {
    byte value = bytes[take(1)];
    if (value != 0 && value != 1) {
      throw new SchemaMismatchException("a boolean is neither true nor false");
    }
    return value == 1;
  }

  public long number() {
    long bits = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = bytes[take(1)];
      bits |= (long) (next & 0x7F) << shift;
      if (next >= 0 && (shift < Long.SIZE - 1 || next <= 1)) {
        return (bits >>> 1) ^ -(bits & 1);
      }
    }
    throw new SchemaMismatchException("a number has more than 64 bits");
  }

  private int smallNumber() {
    long number = number();
    if (number != (int) number) {
      throw new SchemaMismatchException("an int has more than 32 bits");
    }
    return (int) number;
  }

  private BigDecimal bigDecimal() {
    BigDecimal number = ExactNumbers.decimal(copy(number()), number());
    requireEnd();
    return number;
  }

  private @Nullable Object json() {
    Object value = Json.parse(text());
    if (value instanceof Failure failure) {
      throw new SchemaMismatchException(failure.reason());
    }
    return value;
  }

  private String uuid() {
    ByteBuffer bits = ByteBuffer.wrap(copy(UUID_BYTES));
    return new UUID(bits.getLong(), bits.getLong()).toString();
  }

  private String text() {
    int from = take(number());
    String text = new String(bytes, from, at - from, UTF_8);
    if (text.indexOf('\uFFFD') >= 0) {
      byte[] again = text.getBytes(UTF_8);
      if (!Arrays.equals(again, 0, again.length, bytes, from, at)) {
        throw new SchemaMismatchException("its text is not UTF-8");
      }
    }
    return text;
  }

  public byte[] block(Schema schema) {
    return copy(schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : number());
  }

  private byte[] copy(long length) {
    int from = take(length);
    return Arrays.copyOfRange(bytes, from, at);
  }

  public ByteBuffer littleEndian(int length) {
    return ByteBuffer.wrap(bytes, take(length), length).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Moves past these bytes and says where they start. */
  private int take(long length) {
    if (length < 0 || length > bytes.length - at) {
      throw new SchemaMismatchException(length < 0 ? "a length is negative" : "it ends too soon");
    }
    at += (int) length;
    return at - (int) length;
  }
}
