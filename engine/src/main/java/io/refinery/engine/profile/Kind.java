package io.refinery.engine.profile;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Values that can be put in order among themselves. Their names and order are stored. */
enum Kind {
  NUMBER,
  MOMENT,
  TIME,
  TEXT,
  BOOLEAN,
  OTHER;

  private static final double NANOS = 1e9;
  private static final long EXACT = 1L << 52;
  private static final double[] POWERS_OF_TEN = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
    1e18
  };
  static final int DAY = 86_400;

  static Kind of(Type type) {
    return switch (type) {
      case INTEGER, DECIMAL, DOUBLE -> NUMBER;
      case DATE, TIMESTAMP -> MOMENT;
      case TIME -> TIME;
      case STRING -> TEXT;
      case BOOLEAN -> BOOLEAN;
      default -> OTHER;
    };
  }

  /** Whether its values lie on a line, and so have quartiles and a histogram. */
  boolean isMeasured() {
    return this == NUMBER || this == MOMENT || this == TIME;
  }

  /** Where a value of a measured kind lies on its line. Times are in seconds. */
  static double position(Object value) {
    if (value instanceof Number number) {
      // Half the range, so that the distance between any two is a number too.
      return Math.max(-Double.MAX_VALUE / 2, Math.min(Double.MAX_VALUE / 2, number.doubleValue()));
    } else if (value instanceof Instant instant) {
      return positionOfInstant(instant.getEpochSecond(), instant.getNano());
    }
    return value instanceof LocalDate date
        ? (double) date.toEpochDay() * DAY
        : ((LocalTime) value).toNanoOfDay() / NANOS;
  }

  static double positionOfInstant(long epochSecond, int nanos) {
    return epochSecond + nanos / NANOS;
  }

  /** The scale is from 0 to 18. */
  static double positionOfDecimal(long unscaled, int scale) {
    // A double holds both exactly, so the quotient is rounded once.
    return unscaled < EXACT && unscaled > -EXACT
        ? unscaled / POWERS_OF_TEN[scale]
        : BigDecimal.valueOf(unscaled, scale).doubleValue();
  }

  /** A position as a report shows it in a column of this type. */
  Object shown(double position, Type type) {
    if (this == NUMBER) {
      return ValueKey.plainest(BigDecimal.valueOf(position));
    }
    double within =
        Math.max(
            LocalDate.MIN.toEpochDay() * (double) DAY,
            Math.min(LocalDate.MAX.toEpochDay() * (double) DAY, position));
    long seconds = (long) Math.floor(within);
    Instant instant =
        Instant.ofEpochSecond(seconds).plusMillis(Math.round((within - seconds) * 1e3));
    if (this == TIME) {
      return position >= DAY
          ? "24:00:00"
          : Values.text(LocalTime.ofInstant(instant, ZoneOffset.UTC));
    }
    return Values.text(type == Type.DATE ? LocalDate.ofInstant(instant, ZoneOffset.UTC) : instant);
  }
}
