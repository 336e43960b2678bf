package io.refinery.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.ExactNumbers;
import io.refinery.connectors.SchemaMismatchException;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.TimeText;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.avro.Schema;

/** Writes the values that hold no others, exactly, or throws a {@link SchemaMismatchException}. */
final class ScalarEncoder {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private ScalarEncoder() {}

  static ByteSink put(Object value, Schema schema, ByteSink out) {
    return switch (AvroKind.of(schema)) {
      case NULL, ARRAY, MAP, RECORD, UNION -> throw AvroTypes.mismatch(value, schema);
      case BOOLEAN -> out.put(as(Boolean.class, value, schema) ? 1 : 0);
      case INT -> out.putNumber(ExactNumbers.toInt(value));
      case LONG -> out.putNumber(ExactNumbers.toLong(value));
      case FLOAT ->
          out.put(littleEndian(Float.BYTES).putFloat(ExactNumbers.toFloat(value)).array());
      case DOUBLE ->
          out.put(littleEndian(Double.BYTES).putDouble(ExactNumbers.toDouble(value)).array());
      case DECIMAL -> putBytes(AvroNumbers.unscaled(value, schema), schema, out);
      case BIG_DECIMAL -> out.putBlock(bigDecimal(ExactNumbers.exact(value)));
      case STRING -> putText(text(value, schema), out);
      case JSON -> putText(Json.write(value), out);
      case ENUM -> out.putNumber(symbol(text(value, schema), schema));
      case UUID -> putUuid(text(value, schema), schema, out);
      case BYTES -> putBytes(parsed(Bytes.class, value, schema).array(), schema, out);
      case DATE ->
          out.putNumber(ExactNumbers.toInt(parsed(LocalDate.class, value, schema).toEpochDay()));
      case TIME -> out.putNumber(AvroTimes.ticks(parsed(LocalTime.class, value, schema), schema));
      case TIMESTAMP, LOCAL_TIMESTAMP ->
          out.putNumber(AvroTimes.ticks(parsed(Instant.class, value, schema), schema));
    };
  }

  static ByteSink putText(String text, ByteSink out) {
    if (!Text.isWellFormed(text)) {
      throw SchemaMismatchException.of(text, "holds half a character, which UTF-8 cannot");
    }
    return out.putBlock(text.getBytes(UTF_8));
  }

  private static ByteSink putUuid(String text, Schema schema, ByteSink out) {
    if (!UUID_TEXT.matcher(text).matches()) {
      throw AvroTypes.mismatch(text, schema);
    }
    return schema.getType() == Schema.Type.FIXED
        ? out.put(HexFormat.of().parseHex(text.replace("-", "")))
        : putText(text, out);
  }

  private static ByteSink putBytes(byte[] bytes, Schema schema, ByteSink out) {
    if (schema.getType() != Schema.Type.FIXED) {
      return out.putBlock(bytes);
    } else if (bytes.length != schema.getFixedSize()) {
      throw AvroTypes.mismatch(new Bytes(bytes), schema);
    }
    return out.put(bytes);
  }

  private static byte[] bigDecimal(BigDecimal number) {
    return new ByteSink(16)
        .putBlock(number.unscaledValue().toByteArray())
        .putNumber(number.scale())
        .toArray();
  }

  private static int symbol(String text, Schema schema) {
    if (!schema.hasEnumSymbol(text)) {
      throw SchemaMismatchException.of(
          text, "is not one of the target's " + Values.quote(schema.getEnumSymbols()));
    }
    return schema.getEnumOrdinal(text);
  }

  private static String text(Object value, Schema schema) {
    if (value instanceof List || value instanceof Map) {
      throw AvroTypes.mismatch(value, schema);
    }
    return Values.text(value);
  }

  /** JSON has these types only as text. A timestamp is not cut down to a date or a time. */
  private static <T> T parsed(Class<T> type, Object value, Schema schema) {
    Object parsed = value;
    if (value instanceof String text) {
      parsed =
          type == Instant.class || type == Bytes.class
              ? Conversion.to(AvroKind.of(schema).type()).apply(text)
              : TimeText.parse(text);
    }
    if (!type.isInstance(parsed)) {
      throw AvroTypes.mismatch(value, schema);
    }
    return type.cast(parsed);
  }

  static <T> T as(Class<T> type, Object value, Schema schema) {
    if (!type.isInstance(value)) {
      throw AvroTypes.mismatch(value, schema);
    }
    return type.cast(value);
  }

  private static ByteBuffer littleEndian(int length) {
    return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
  }
}
