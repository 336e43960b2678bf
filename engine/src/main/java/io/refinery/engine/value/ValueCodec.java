package io.refinery.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values as bytes, with type and digits intact. This is a stored format: a tag never changes. */
public final class ValueCodec {
  private static final long FIXED_BYTES = 20;
  private static final long BYTES_OF_ESCAPE = 6;

  private ValueCodec() {}

  public static void write(@Nullable Object value, ByteSink out) {
    if (value == null) {
      out.put('0');
      return;
    }
    switch (Values.typeOf(value)) {
      case STRING -> writeText((String) value, out);
      case BOOLEAN -> out.put((boolean) value ? 'T' : 'F');
      case INTEGER -> out.put('i').putNumber((long) value);
      case DECIMAL -> {
        BigDecimal exact = (BigDecimal) value;
        out.put('n').putBlock(exact.unscaledValue().toByteArray()).putNumber(exact.scale());
      }
      case DOUBLE -> out.put('f').putNumber(Double.doubleToLongBits((double) value));
      case DATE -> out.put('d').putNumber(((LocalDate) value).toEpochDay());
      case TIME -> out.put('t').putNumber(((LocalTime) value).toNanoOfDay());
      case TIMESTAMP -> {
        Instant instant = (Instant) value;
        out.put('z').putNumber(instant.getEpochSecond()).putNumber(instant.getNano());
      }
      case BYTES -> out.put('b').putBlock(((Bytes) value).array());
      case LIST -> {
        out.put('[').putNumber(((List<?>) value).size());
        ((List<?>) value).forEach(item -> write(item, out));
      }
      case OBJECT -> {
        out.put('{').putNumber(((Map<?, ?>) value).size());
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          write(entry.getKey(), out);
          write(entry.getValue(), out);
        }
      }
      case ANY -> throw new IllegalArgumentException("not a value: " + value.getClass());
    }
  }

  /** No fewer than this or {@link CellCodec} would write, and much quicker to tell. */
  public static long mostBytes(@Nullable Object cell) {
    if (cell == null
        || cell instanceof Long
        || cell instanceof Boolean
        || cell instanceof Instant) {
      return FIXED_BYTES;
    } else if (cell instanceof String text) {
      return FIXED_BYTES + BYTES_OF_ESCAPE * text.length();
    } else if (cell instanceof Bytes bytes) {
      return FIXED_BYTES + bytes.array().length;
    } else if (cell instanceof BigDecimal exact) {
      return FIXED_BYTES + exact.precision();
    }
    RawJson raw = RawJson.behind(cell);
    long bytes = FIXED_BYTES;
    if (raw != null) {
      bytes += BYTES_OF_ESCAPE * raw.length();
    } else if (cell instanceof ObjectValue object) {
      for (int i = 0; i < object.size(); i++) {
        bytes += mostBytes(object.names().get(i)) + mostBytes(object.cell(i));
      }
    } else if (cell instanceof List<?> list) {
      for (Object item : ListValue.cellsOf(list)) {
        bytes += mostBytes(item);
      }
    } else if (cell instanceof Map<?, ?> object) {
      for (Map.Entry<?, ?> member : object.entrySet()) {
        bytes += mostBytes(member.getKey()) + mostBytes(member.getValue());
      }
    }
    return bytes;
  }

  public static @Nullable Object read(ByteSource in) {
    return read(in.next(), in);
  }

  static @Nullable Object read(int tag, ByteSource in) {
    return switch (tag) {
      case '0' -> null;
      case 's' -> new String(in.block(), UTF_8);
      case 'j' -> Json.parse(new String(in.block(), UTF_8));
      case 'T', 'F' -> tag == 'T';
      case 'i' -> in.number();
      case 'n' -> new BigDecimal(new BigInteger(in.block()), in.count());
      case 'f' -> Double.longBitsToDouble(in.number());
      case 'd' -> LocalDate.ofEpochDay(in.number());
      case 't' -> LocalTime.ofNanoOfDay(in.number());
      case 'z' -> Instant.ofEpochSecond(in.number(), in.number());
      case 'b' -> new Bytes(in.block());
      case '[' -> readList(in);
      case '{' -> readMembers(in);
      default -> throw new IllegalArgumentException("no value has the tag " + tag);
    };
  }

  /** Reads a value that is known to be text. */
  public static String readText(ByteSource in) {
    return (String) Objects.requireNonNull(read(in));
  }

  /** Reads a value that is known to be an object. */
  public static Map<String, @Nullable Object> readObject(ByteSource in) {
    in.next();
    return readMembers(in);
  }

  private static void writeText(String text, ByteSink out) {
    if (Text.isWellFormed(text)) {
      out.put('s').putBlock(text.getBytes(UTF_8));
    } else {
      out.put('j').putBlock(Json.write(text).getBytes(UTF_8));
    }
  }

  private static Object readList(ByteSource in) {
    List<@Nullable Object> items = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      items.add(read(in));
    }
    return Collections.unmodifiableList(items);
  }

  private static Map<String, @Nullable Object> readMembers(ByteSource in) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (int left = in.count(); left > 0; left--) {
      members.put(readText(in), read(in));
    }
    return Collections.unmodifiableMap(members);
  }
}
