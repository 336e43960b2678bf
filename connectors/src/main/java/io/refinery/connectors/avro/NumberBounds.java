package io.refinery.connectors.avro;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** How large and how fine the numbers and times in one place are, and the types that hold them. */
final class NumberBounds {
  /** The decimal that most tools can read. Values that come near its edges get a wider one. */
  private static final LogicalTypes.Decimal USUAL = LogicalTypes.decimal(38, 18);

  private static final int USUAL_DIGITS = 14;

  /** Room for a quotient's 34 digits, and for the digits of a double. */
  private static final LogicalTypes.Decimal WIDE = LogicalTypes.decimal(76, 38);

  /** The digits that fit 64, 128 and 256 bits. */
  private static final int[] PRECISIONS = {18, USUAL.getPrecision(), WIDE.getPrecision()};

  private static final int DIGITS_OF_DOUBLE = 15;
  private static final long SECONDS_IN_NANOS = Long.MAX_VALUE / 1_000_000_000;
  private static final long SECONDS_IN_MICROS = Long.MAX_VALUE / 1_000_000;

  private long largestInteger;
  private int wholeDigits;
  private int neededScale;
  private int writtenScale;
  private long farthestDay;
  private long farthestSecond;
  private boolean nanoTimestamps;
  private boolean nanoTimes;

  void add(@Nullable Object value) {
    if (value instanceof Long whole) {
      largestInteger = Math.max(largestInteger, Math.abs(Math.max(whole, -Long.MAX_VALUE)));
    } else if (value instanceof BigDecimal number) {
      wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
      writtenScale = Math.max(writtenScale, number.scale());
      if (number.scale() > neededScale) {
        neededScale = Math.max(neededScale, number.stripTrailingZeros().scale());
      }
    } else if (value instanceof Instant instant) {
      nanoTimestamps |= instant.getNano() % 1_000 != 0;
      farthestSecond = Math.max(farthestSecond, Math.abs(instant.getEpochSecond()));
    } else if (value instanceof LocalTime time) {
      nanoTimes |= time.toNanoOfDay() % 1_000 != 0;
    } else if (value instanceof LocalDate date) {
      farthestDay = Math.max(farthestDay, Math.abs(date.toEpochDay()));
    }
  }

  void addAll(NumberBounds other) {
    largestInteger = Math.max(largestInteger, other.largestInteger);
    wholeDigits = Math.max(wholeDigits, other.wholeDigits);
    neededScale = Math.max(neededScale, other.neededScale);
    writtenScale = Math.max(writtenScale, other.writtenScale);
    farthestDay = Math.max(farthestDay, other.farthestDay);
    farthestSecond = Math.max(farthestSecond, other.farthestSecond);
    nanoTimestamps |= other.nanoTimestamps;
    nanoTimes |= other.nanoTimes;
  }

  /** Whether a double keeps every digit of the integers and decimals. */
  boolean fitDoubles() {
    return digitsBeforePoint() + neededScale <= DIGITS_OF_DOUBLE;
  }

  Schema decimal(SchemaPurpose sizing) {
    LogicalType type = sizing == SchemaPurpose.STREAM ? roomyDecimal() : exactDecimal();
    return type.addToSchema(Schema.create(Schema.Type.BYTES));
  }

  Schema date(SchemaPurpose sizing) {
    return sizing != SchemaPurpose.STREAM && farthestDay > Integer.MAX_VALUE
        ? text()
        : LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
  }

  Schema time(SchemaPurpose sizing) {
    if (nanoTimes && sizing != SchemaPurpose.STREAM) {
      return sizing == SchemaPurpose.PARQUET_FILE ? OwnTypes.timeNanos() : text();
    }
    return LogicalTypes.timeMicros().addToSchema(Schema.create(Schema.Type.LONG));
  }

  Schema timestamp(SchemaPurpose sizing) {
    if (sizing != SchemaPurpose.STREAM
        && farthestSecond >= (nanoTimestamps ? SECONDS_IN_NANOS : SECONDS_IN_MICROS)) {
      return text();
    }
    return (nanoTimestamps ? LogicalTypes.timestampNanos() : LogicalTypes.timestampMicros())
        .addToSchema(Schema.create(Schema.Type.LONG));
  }

  private LogicalType roomyDecimal() {
    int digits = Math.max(wholeDigits, neededScale);
    if (digits <= USUAL_DIGITS) {
      return USUAL;
    }
    return digits <= WIDE.getScale() ? WIDE : LogicalTypes.bigDecimal();
  }

  /** Zeros at the end, as in 1.50, are kept unless they would cost the type that tools can read. */
  private LogicalType exactDecimal() {
    int whole = digitsBeforePoint();
    int scale = whole + writtenScale <= USUAL.getPrecision() ? writtenScale : neededScale;
    for (int precision : PRECISIONS) {
      if (whole + scale <= precision) {
        return LogicalTypes.decimal(precision, scale);
      }
    }
    return LogicalTypes.bigDecimal();
  }

  private int digitsBeforePoint() {
    return Math.max(wholeDigits, largestInteger == 0 ? 0 : Long.toString(largestInteger).length());
  }

  private static Schema text() {
    return Schema.create(Schema.Type.STRING);
  }
}
