package io.refinery.connectors.debezium;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The types that Debezium and Connect name in a schema, and whose values are not what they mean.
 */
enum SemanticType {
  DATE(Type.DATE, 0, "io.debezium.time.Date", "org.apache.kafka.connect.data.Date"),
  TIME(Type.TIME, 1_000_000, "io.debezium.time.Time", "org.apache.kafka.connect.data.Time"),
  MICRO_TIME(Type.TIME, 1_000, "io.debezium.time.MicroTime"),
  NANO_TIME(Type.TIME, 1, "io.debezium.time.NanoTime"),
  TIMESTAMP(
      Type.TIMESTAMP,
      1_000_000,
      "io.debezium.time.Timestamp",
      "org.apache.kafka.connect.data.Timestamp"),
  MICRO_TIMESTAMP(Type.TIMESTAMP, 1_000, "io.debezium.time.MicroTimestamp"),
  NANO_TIMESTAMP(Type.TIMESTAMP, 1, "io.debezium.time.NanoTimestamp"),
  ISO_DATE(Type.DATE, 0, "io.debezium.time.IsoDate"),
  ZONED_TIME(Type.TIME, 0, "io.debezium.time.ZonedTime", "io.debezium.time.IsoTime"),
  ZONED_TIMESTAMP(
      Type.TIMESTAMP, 0, "io.debezium.time.ZonedTimestamp", "io.debezium.time.IsoTimestamp"),
  DECIMAL(Type.DECIMAL, 0, "org.apache.kafka.connect.data.Decimal"),
  VARIABLE_DECIMAL(Type.DECIMAL, 0, "io.debezium.data.VariableScaleDecimal"),
  BITS(Type.STRING, 0, "io.debezium.data.Bits");

  private static final long NANOS_PER_SECOND = 1_000_000_000;

  /** A varying column without a limit declares the largest length that there is. */
  private static final int MOST_BITS_FILLED = 65_536;

  private static final Map<String, SemanticType> BY_NAME = new HashMap<>();

  static {
    for (SemanticType each : values()) {
      List.of(each.names.split(" ", -1)).forEach(name -> BY_NAME.put(name, each));
    }
  }

  private final Type type;
  private final long nanosPerTick;
  private final String names;

  SemanticType(Type type, long nanosPerTick, String... names) {
    this.type = type;
    this.nanosPerTick = nanosPerTick;
    this.names = String.join(" ", names);
  }

  static @Nullable SemanticType named(@Nullable Object name) {
    return name == null ? null : BY_NAME.get(name.toString());
  }

  Type type() {
    return type;
  }

  /** Whether it is a clock's reading in no zone, which is taken for UTC. */
  boolean isLocalTimestamp() {
    return type == Type.TIMESTAMP && nanosPerTick > 0;
  }

  /** What a value means, or a {@link Failure}. Avro's reader has seen to its own logical types. */
  Object read(Object value, Map<?, ?> parameters) {
    if (isInfinity(value)) {
      return new Failure("it is infinity, which no date or timestamp can hold");
    } else if (this != BITS && Values.typeOf(value) == type) {
      return value;
    }
    try {
      return convert(value, parameters);
    } catch (ClassCastException
        | DateTimeException
        | ArithmeticException
        | IllegalArgumentException e) {
      return Failure.of(
          value, "cannot be read as " + Values.describe(type) + ", which its schema says it is");
    }
  }

  private Object convert(Object value, Map<?, ?> parameters) {
    return switch (this) {
      case DATE -> LocalDate.ofEpochDay((Long) value);
      case TIME, MICRO_TIME, NANO_TIME ->
          LocalTime.ofNanoOfDay(Math.multiplyExact((Long) value, nanosPerTick));
      case TIMESTAMP, MICRO_TIMESTAMP, NANO_TIMESTAMP -> instant((Long) value);
      case ISO_DATE -> LocalDate.parse((String) value, DateTimeFormatter.ISO_DATE);
      case ZONED_TIME ->
          OffsetTime.parse((String) value).withOffsetSameInstant(ZoneOffset.UTC).toLocalTime();
      case ZONED_TIMESTAMP -> OffsetDateTime.parse((String) value).toInstant();
      case DECIMAL ->
          value instanceof Long whole
              ? BigDecimal.valueOf(whole)
              : decimal(value, parameters.get("scale"));
      case VARIABLE_DECIMAL ->
          decimal(((Map<?, ?>) value).get("value"), ((Map<?, ?>) value).get("scale"));
      case BITS -> bits(bytes(value), parameters.get("length"));
    };
  }

  /** JSON has them in Base64. */
  static byte[] bytes(@Nullable Object value) {
    if (value instanceof String text) {
      return Base64.getDecoder().decode(text);
    } else if (value instanceof Bytes bytes) {
      return bytes.array();
    }
    throw new IllegalArgumentException();
  }

  private boolean isInfinity(Object value) {
    if (type != Type.DATE && type != Type.TIMESTAMP) {
      return false;
    } else if (value instanceof Long count) {
      return type == Type.DATE ? Infinities.isDay(count) : Infinities.isTicks(count, nanosPerTick);
    } else if (value instanceof LocalDate date) {
      return Infinities.isDay(date.toEpochDay());
    } else if (value instanceof Instant instant) {
      return this == TIMESTAMP && Infinities.isTicks(instant.toEpochMilli(), nanosPerTick);
    }
    return value instanceof String text && Infinities.isText(text);
  }

  private Instant instant(long ticks) {
    long perSecond = NANOS_PER_SECOND / nanosPerTick;
    return Instant.ofEpochSecond(
        Math.floorDiv(ticks, perSecond), Math.floorMod(ticks, perSecond) * nanosPerTick);
  }

  private static Object decimal(@Nullable Object digits, @Nullable Object scale) {
    byte[] unscaled = bytes(digits);
    int places = Integer.parseInt(String.valueOf(scale));
    return unscaled.length > Limits.NUMBER_LENGTH || Math.abs((long) places) > Limits.NUMBER_LENGTH
        ? Numbers.TOO_LONG
        : Numbers.bounded(new BigDecimal(new BigInteger(unscaled), places));
  }

  /** As SQL writes them. The lowest bit comes first in the bytes, and last in the text. */
  private static String bits(byte[] bytes, @Nullable Object length) {
    BitSet set = BitSet.valueOf(bytes);
    long declared = length == null ? 0 : Long.parseLong(length.toString());
    // The bytes have no leading zeros, so only the length can bring them back.
    boolean fixed = declared > 0 && declared <= MOST_BITS_FILLED;
    StringBuilder text = new StringBuilder();
    for (int bit = Math.max(set.length(), fixed ? (int) declared : 1) - 1; bit >= 0; bit--) {
      text.append(set.get(bit) ? '1' : '0');
    }
    return text.toString();
  }
}
