package io.refinery.connectors.table;

import io.refinery.connectors.table.SqlType.Kind;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.TimeText;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text that a database gives. What no value can stand for, such as infinity, stays text.
 */
final class SqlValues {
  private SqlValues() {}

  static @Nullable Object read(String text, SqlType type) {
    return type.array()
        ? ArrayText.read(text, item -> read(item, type.kind()))
        : read(text, type.kind());
  }

  static @Nullable Bytes bytes(byte @Nullable [] array) {
    return array == null ? null : new Bytes(array);
  }

  private static @Nullable Object read(String text, Kind kind) {
    return switch (kind) {
      case TEXT, GEOMETRY, OTHER -> text;
      case BOOLEAN -> truth(text);
      case INTEGER -> Long.valueOf(text);
      case DECIMAL ->
          Character.isDigit(text.charAt(text.length() - 1)) ? new BigDecimal(text) : text;
      case FLOAT, DOUBLE -> Double.valueOf(text);
      case DATE, TIME, LOCAL_TIMESTAMP, TIMESTAMP -> time(text);
      case BYTES, FIXED_BYTES ->
          text.startsWith("\\x") ? new Bytes(HexFormat.of().parseHex(text.substring(2))) : text;
      case JSON -> {
        Object value = Json.parse(text);
        yield value instanceof Failure ? text : value;
      }
    };
  }

  /** MariaDB's BOOLEAN is a small integer, and can hold others. */
  private static Object truth(String text) {
    return switch (text) {
      case "t", "true", "1" -> true;
      case "f", "false", "0" -> false;
      default -> Long.valueOf(text);
    };
  }

  private static Object time(String text) {
    TemporalAccessor time = TimeText.parse(text);
    if (time instanceof LocalDateTime local) {
      return local.toInstant(ZoneOffset.UTC);
    } else if (time instanceof OffsetDateTime offset) {
      return offset.toInstant();
    }
    return time == null ? text : time;
  }
}
