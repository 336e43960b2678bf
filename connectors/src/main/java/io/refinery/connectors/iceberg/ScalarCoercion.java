package io.refinery.connectors.iceberg;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import io.refinery.connectors.ExactNumbers;
import io.refinery.connectors.SchemaMismatchException;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.TimeText;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;

/** Turns a value into what an Iceberg column stores, or says why the column would change it. */
final class ScalarCoercion {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final int NANOS_PER_MICRO = 1_000;

  /** The years that ISO 8601 has, and that every engine reads. */
  private static final int LAST_YEAR = 9_999;

  private ScalarCoercion() {}

  /** Throws a {@link SchemaMismatchException}. */
  static Object convert(Object value, org.apache.iceberg.types.Type type) {
    return switch (type.typeId()) {
      case STRING -> text(Values.text(value));
      case BOOLEAN -> converted(value, Type.BOOLEAN);
      case INTEGER -> (int) ExactNumbers.toInt(value);
      case LONG -> ExactNumbers.toLong(value);
      case FLOAT -> ExactNumbers.toFloat(value);
      case DOUBLE -> ExactNumbers.toDouble(value);
      case DECIMAL -> decimal(value, (Types.DecimalType) type);
      case DATE -> date(value, type);
      case TIME -> time(value, type);
      case TIMESTAMP, TIMESTAMP_NANO -> timestamp(value, type);
      case UUID -> uuid(value);
      case BINARY -> ByteBuffer.wrap(((Bytes) converted(value, Type.BYTES)).array());
      case FIXED -> fixed(value, (Types.FixedType) type);
      default -> throw unfit(value, "cannot be written as", type);
    };
  }

  static SchemaMismatchException unfit(
      Object value, String fault, org.apache.iceberg.types.Type type) {
    return SchemaMismatchException.of(
        value, fault + " the column's type, " + IcebergValues.describe(type));
  }

  /** Text such as NA converts to null, which would be a silent loss here. */
  private static Object converted(Object value, Type to) {
    Object converted = Conversion.to(to).apply(value);
    if (converted == null) {
      throw SchemaMismatchException.of(
          value, "is not " + Values.describe(to) + "; set_missing makes it null");
    } else if (converted instanceof Failure failure) {
      throw new SchemaMismatchException(failure.reason());
    }
    return converted;
  }

  private static String text(String text) {
    if (!Text.isWellFormed(text)) {
      throw SchemaMismatchException.of(text, "holds half a character");
    }
    return text;
  }

  private static BigDecimal decimal(Object value, Types.DecimalType type) {
    BigDecimal number = ExactNumbers.exact(value);
    if (number.scale() > type.scale() && number.stripTrailingZeros().scale() > type.scale()) {
      throw unfit(value, "would be rounded by", type);
    }
    BigDecimal scaled = number.setScale(type.scale(), RoundingMode.UNNECESSARY);
    if (scaled.precision() > type.precision()) {
      throw unfit(value, "is too large for", type);
    }
    return scaled;
  }

  private static LocalDateTime inUtc(Object value, org.apache.iceberg.types.Type type) {
    LocalDateTime time =
        LocalDateTime.ofInstant((Instant) converted(value, Type.TIMESTAMP), ZoneOffset.UTC);
    if (Math.abs(time.getYear()) > LAST_YEAR) {
      throw unfit(value, "is too far off for", type);
    }
    return time;
  }

  private static LocalDate date(Object value, org.apache.iceberg.types.Type type) {
    LocalDateTime time = inUtc(value, type);
    if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw unfit(value, "would lose its time of day in", type);
    }
    return time.toLocalDate();
  }

  private static LocalTime time(Object value, org.apache.iceberg.types.Type type) {
    Object parsed = value instanceof String text ? TimeText.parse(Text.strip(text)) : value;
    if (!(parsed instanceof LocalTime time)) {
      throw SchemaMismatchException.of(value, "is not a time of day");
    } else if (time.get(NANO_OF_SECOND) % NANOS_PER_MICRO != 0) {
      throw unfit(value, "would be rounded by", type);
    }
    return time;
  }

  private static Object timestamp(Object value, org.apache.iceberg.types.Type type) {
    LocalDateTime time = inUtc(value, type);
    if (type instanceof Types.TimestampNanoType) {
      try {
        var unused = DateTimeUtil.nanosFromTimestamp(time);
      } catch (ArithmeticException overflow) {
        throw unfit(value, "is too far off for", type);
      }
    } else if (time.get(NANO_OF_SECOND) % NANOS_PER_MICRO != 0) {
      throw unfit(value, "would be rounded by", type);
    }
    return IcebergValues.isLocalTimestamp(type) ? time : time.atOffset(ZoneOffset.UTC);
  }

  private static UUID uuid(Object value) {
    if (!(value instanceof String text && UUID_TEXT.matcher(text).matches())) {
      throw SchemaMismatchException.of(value, "is not a UUID");
    }
    return UUID.fromString(text);
  }

  private static byte[] fixed(Object value, Types.FixedType type) {
    byte[] bytes = ((Bytes) converted(value, Type.BYTES)).array();
    if (bytes.length != type.length()) {
      throw unfit(value, "is of another length than", type);
    }
    return bytes;
  }
}
