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
      return instant.getEpochSecond() + instant.getNano() / NANOS;
    }
    return value instanceof LocalDate date
        ? (double) date.toEpochDay() * DAY
        : ((LocalTime) value).toNanoOfDay() / NANOS;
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
