package io.refinery.engine.value;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Values as bytes that sort as the values do, so that sorting needs nothing but the bytes. Mixed
 * types go: booleans, numbers, dates and timestamps, times, text, bytes, lists, objects, null. No
 * key is the start of another, so keys can be strung together.
 */
public final class OrderKey {
  private static final int END = 0;
  private static final int NULL = 0xFF;

  private static final int FALSE = 1;
  private static final int TRUE = 2;
  private static final int MINUS_INFINITY = 3;
  private static final int NEGATIVE = 4;
  private static final int ZERO = 5;
  private static final int POSITIVE = 6;
  private static final int INFINITY = 7;
  private static final int NOT_A_NUMBER = 8;
  private static final int MOMENT = 9;
  private static final int TIME = 10;
  private static final int TEXT = 11;
  private static final int BYTES = 12;
  private static final int LIST = 13;
  private static final int OBJECT = 14;

  private OrderKey() {}

  /** Eight bytes that sort as the number does. */
  public static byte[] of(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number ^ Long.MIN_VALUE).array();
  }

  public static byte[] ofValue(@Nullable Object value) {
    ByteSink out = new ByteSink(24);
    write(value, out);
    return out.toArray();
  }

  /** Null comes last in both directions. */
  public static void write(@Nullable Object value, boolean descending, ByteSink out) {
    int start = out.size();
    write(value, out);
    if (descending && value != null) {
      invert(out, start);
    }
  }

  private static void write(@Nullable Object value, ByteSink out) {
    if (value == null) {
      out.put(NULL);
      return;
    }
    switch (Values.typeOf(value)) {
      case BOOLEAN -> out.put((boolean) value ? TRUE : FALSE);
      case INTEGER -> writeInteger((long) value, out);
      case DECIMAL -> writeNumber((BigDecimal) value, out);
      case DOUBLE -> writeDouble((double) value, out);
      case DATE -> writeMoment(((LocalDate) value).atStartOfDay(ZoneOffset.UTC).toInstant(), out);
      case TIMESTAMP -> writeMoment((Instant) value, out);
      case TIME -> out.put(TIME).put(of(((LocalTime) value).toNanoOfDay()));
      case STRING -> writeText((String) value, out.put(TEXT));
      case BYTES -> writeBytes(((Bytes) value).array(), out.put(BYTES));
      case LIST -> writeItems((List<?>) value, out.put(LIST));
      case OBJECT -> writeItems(membersByName((Map<?, ?>) value), out.put(OBJECT));
      case ANY -> throw new IllegalArgumentException("not a value: " + value.getClass());
    }
  }

  private static void writeDouble(double real, ByteSink out) {
    if (Double.isFinite(real)) {
      writeNumber(BigDecimal.valueOf(real), out);
    } else if (Double.isNaN(real)) {
      out.put(NOT_A_NUMBER);
    } else {
      out.put(real < 0 ? MINUS_INFINITY : INFINITY);
    }
  }

  private static void writeInteger(long number, ByteSink out) {
    if (number > 0) {
      writeDigits(Long.toString(number), 0, out.put(POSITIVE));
    } else {
      writeNumber(BigDecimal.valueOf(number), out);
    }
  }

  private static void writeNumber(BigDecimal number, ByteSink out) {
    if (number.signum() == 0) {
      out.put(ZERO);
      return;
    }
    int start = out.put(number.signum() < 0 ? NEGATIVE : POSITIVE).size();
    writeDigits(
        number.abs().scaleByPowerOfTen(number.scale()).toPlainString(), number.scale(), out);
    if (number.signum() < 0) {
      invert(out, start);
    }
  }

  /** The power of ten, then the digits in pairs without the zeros at their end. */
  private static void writeDigits(String digits, int scale, ByteSink out) {
    int power = digits.length() - scale;
    if (Math.abs(power) < Byte.MAX_VALUE) {
      out.put(power + 0x80);
    } else {
      out.put(power < 0 ? 0 : 0xFF).put(of(power));
    }
    int length = digits.length();
    while (digits.charAt(length - 1) == '0') {
      length--;
    }
    for (int i = 0; i < length; i += 2) {
      int second = i + 1 < length ? digits.charAt(i + 1) - '0' : 0;
      out.put((digits.charAt(i) - '0') * 10 + second + 1);
    }
    out.put(END);
  }

  private static void writeMoment(Instant moment, ByteSink out) {
    out.put(MOMENT).put(of(moment.getEpochSecond()));
    out.put(of(moment.getNano()), Integer.BYTES, Long.BYTES);
  }

  /** Not UTF-8, which has no room for the end mark and cannot hold half a surrogate pair. */
  private static void writeText(String text, ByteSink out) {
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      i += Character.charCount(point);
      if (point < 0x7F) {
        out.put(point + 1);
      } else {
        out.put(0x80 | point >> 16).put(point >> 8).put(point);
      }
    }
    out.put(END);
  }

  private static void writeBytes(byte[] bytes, ByteSink out) {
    for (byte each : bytes) {
      out.put(1).put(each);
    }
    out.put(END);
  }

  private static void writeItems(List<?> items, ByteSink out) {
    items.forEach(item -> write(item, out));
    out.put(END);
  }

  private static List<@Nullable Object> membersByName(Map<?, ?> object) {
    List<@Nullable Object> members = new ArrayList<>();
    for (Map.Entry<?, ?> member : new TreeMap<Object, Object>(object).entrySet()) {
      members.add(member.getKey());
      members.add(member.getValue());
    }
    return members;
  }

  private static void invert(ByteSink out, int from) {
    byte[] bytes = out.array();
    for (int i = from; i < out.size(); i++) {
      bytes[i] = (byte) ~bytes[i];
    }
  }
}
