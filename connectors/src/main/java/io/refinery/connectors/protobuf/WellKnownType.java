package io.refinery.connectors.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.refinery.connectors.ExactNumbers;
import io.refinery.connectors.SchemaMismatchException;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.TimeText;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The messages that stand for one value, such as a timestamp, and are read as that. */
enum WellKnownType {
  TIMESTAMP(Type.TIMESTAMP, "seconds,nanos"),
  DURATION(Type.STRING, "seconds,nanos"),
  WRAPPER(Type.ANY, "value"),
  STRUCT(Type.OBJECT, "fields"),
  LIST_VALUE(Type.LIST, "values"),
  VALUE(Type.ANY, "null_value,number_value,string_value,bool_value,struct_value,list_value"),
  DATE(Type.DATE, "year,month,day"),
  TIME_OF_DAY(Type.TIME, "hours,minutes,seconds,nanos"),
  /** Confluent's, with its digits in two's complement. */
  BINARY_DECIMAL(Type.DECIMAL, "value,precision,scale"),
  /** Google's, and that of the schemas which Refinery makes. */
  TEXT_DECIMAL(Type.DECIMAL, "value");

  private static final int NANO_PLACES = 9;
  private static final Conversion TO_DECIMAL = Conversion.to(Type.DECIMAL);
  private static final double MOST_EXACT = 0x1p53;

  private final Type type;
  private final String fields;

  WellKnownType(Type type, String fields) {
    this.type = type;
    this.fields = fields;
  }

  static @Nullable WellKnownType of(Descriptor message) {
    String name = message.getFullName();
    WellKnownType named =
        switch (name) {
          case "google.protobuf.Timestamp" -> TIMESTAMP;
          case "google.protobuf.Duration" -> DURATION;
          case "google.protobuf.Struct" -> STRUCT;
          case "google.protobuf.ListValue" -> LIST_VALUE;
          case "google.protobuf.Value" -> VALUE;
          case "google.type.Date" -> DATE;
          case "google.type.TimeOfDay" -> TIME_OF_DAY;
          case "confluent.type.Decimal" -> BINARY_DECIMAL;
          case "google.type.Decimal" -> TEXT_DECIMAL;
          default ->
              name.matches("google\\.protobuf\\.\\w+Value")
                  ? WRAPPER
                  : isOwnDecimal(message) ? TEXT_DECIMAL : null;
        };
    String fields =
        message.getFields().stream().map(FieldDescriptor::getName).collect(Collectors.joining(","));
    return named != null && named.fields.equals(fields) ? named : null;
  }

  private static boolean isOwnDecimal(Descriptor message) {
    return message.isReservedName(ProtoEdits.DECIMAL_MARK);
  }

  Type type(ProtoType message) {
    return this == WRAPPER ? message.fields().get(0).itemType() : type;
  }

  /** A message that stands for no such value, as a date without a year does, stays an object. */
  @Nullable Object read(ProtoMessage message) {
    @Nullable Object[] parts = message.values;
    try {
      return switch (this) {
        case TIMESTAMP -> Instant.ofEpochSecond(whole(parts[0]), whole(parts[1]));
        case DURATION ->
            BigDecimal.valueOf(whole(parts[0]))
                    .add(BigDecimal.valueOf(whole(parts[1]), NANO_PLACES))
                    .stripTrailingZeros()
                    .toPlainString()
                + "s";
        case WRAPPER, STRUCT, LIST_VALUE -> parts[0];
        case VALUE ->
            plain(Arrays.stream(parts).skip(1).filter(Objects::nonNull).findFirst().orElse(null));
        case DATE ->
            whole(parts[0]) == 0
                ? message
                : LocalDate.of(small(parts[0]), small(parts[1]), small(parts[2]));
        case TIME_OF_DAY ->
            LocalTime.of(small(parts[0]), small(parts[1]), small(parts[2]), small(parts[3]));
        case BINARY_DECIMAL ->
            parts[0] instanceof Bytes digits && digits.array().length > 0
                ? ExactNumbers.decimal(digits.array(), whole(parts[2]))
                : BigDecimal.ZERO;
        case TEXT_DECIMAL ->
            "".equals(parts[0])
                ? BigDecimal.ZERO
                : TO_DECIMAL.apply(parts[0]) instanceof BigDecimal number ? number : message;
      };
    } catch (DateTimeException | ArithmeticException noSuchValue) {
      return message;
    }
  }

  /** Whether a value stands for the message, rather than being an object of its fields. */
  boolean isMeantBy(@Nullable Object value) {
    return this == STRUCT || this == VALUE || !(value instanceof Map);
  }

  /** The message's fields for a value, in their order, or a {@link SchemaMismatchException}. */
  @Nullable Object[] write(@Nullable Object value) {
    if (value == null) {
      return of(0L);
    }
    return switch (this) {
      case TIMESTAMP -> {
        Instant time = parsed(Instant.class, value);
        yield of(time.getEpochSecond(), (long) time.getNano());
      }
      case DURATION -> duration(value);
      case WRAPPER, STRUCT, LIST_VALUE -> of(value);
      case VALUE -> {
        @Nullable Object[] parts = new Object[kindOf(value) + 1];
        parts[parts.length - 1] = value;
        yield parts;
      }
      case DATE -> {
        LocalDate date = parsed(LocalDate.class, value);
        yield of((long) date.getYear(), (long) date.getMonthValue(), (long) date.getDayOfMonth());
      }
      case TIME_OF_DAY -> {
        LocalTime time = parsed(LocalTime.class, value);
        yield of(
            (long) time.getHour(),
            (long) time.getMinute(),
            (long) time.getSecond(),
            (long) time.getNano());
      }
      case BINARY_DECIMAL -> {
        BigDecimal number = ExactNumbers.exact(value);
        yield of(
            new Bytes(number.unscaledValue().toByteArray()),
            (long) number.precision(),
            (long) number.scale());
      }
      case TEXT_DECIMAL -> of(ExactNumbers.exact(value).toPlainString());
    };
  }

  private static @Nullable Object[] of(Object... parts) {
    return parts;
  }

  private static @Nullable Object[] duration(Object value) {
    if (!(value instanceof String text) || !text.matches("-?[0-9]{1,12}(\\.[0-9]{1,9})?s")) {
      throw SchemaMismatchException.of(
          value, "is not a duration such as 1.5s, as the target's field is");
    }
    BigDecimal[] parts =
        new BigDecimal(text.substring(0, text.length() - 1)).divideAndRemainder(BigDecimal.ONE);
    return of(parts[0].longValue(), parts[1].movePointRight(NANO_PLACES).longValue());
  }

  /** The place of the field of a Value that holds such a value. */
  private static int kindOf(Object value) {
    return switch (Values.typeOf(value)) {
      case INTEGER, DECIMAL, DOUBLE -> 1;
      case BOOLEAN -> 3;
      case OBJECT -> 4;
      case LIST -> 5;
      default -> 2;
    };
  }

  /** JSON has these types only as text. A timestamp is not cut down to a date or a time. */
  private <T> T parsed(Class<T> wanted, Object value) {
    Object parsed =
        value instanceof String text
            ? this == TIMESTAMP ? Conversion.to(type).apply(text) : TimeText.parse(text)
            : value;
    if (!wanted.isInstance(parsed)) {
      throw SchemaMismatchException.of(
          value, "is not " + Values.describe(type) + ", as the target's field is");
    }
    return wanted.cast(parsed);
  }

  /** A Value holds every number as a double, where JSON would spell whole ones bare. */
  private static @Nullable Object plain(@Nullable Object value) {
    return value instanceof Double number
            && number == Math.rint(number)
            && Math.abs(number) < MOST_EXACT
        ? (Object) number.longValue()
        : value;
  }

  private static long whole(@Nullable Object part) {
    return part instanceof Long number ? number : 0;
  }

  private static int small(@Nullable Object part) {
    return Math.toIntExact(whole(part));
  }
}
