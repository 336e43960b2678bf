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
