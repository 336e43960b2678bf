package io.refinery.connectors.excel;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** Puts values in cells: as what they are where Excel holds that exactly, and otherwise as text. */
final class CellWriter {
  private static final int MOST_PLACES_SHOWN = 30;
  private static final int MOST_EXPONENT = 300;

  private final Worksheet sheet;

  CellWriter(Worksheet sheet) {
    this.sheet = sheet;
  }

  void write(int row, int column, Object value) {
    if (value instanceof Boolean truth) {
      sheet.value(row, column, truth);
      return;
    }
    Number number = asNumber(value);
    if (number == null) {
      writeText(row, column, Values.text(value));
      return;
    }
    sheet.value(row, column, number);
    String format = format(value);
    if (format != null) {
      sheet.style(row, column).format(format).set();
    }
  }

  /** Text in the cell itself takes no memory until the end, and is never taken for a formula. */
  void writeText(int row, int column, String text) {
    String stored = Escapes.write(text);
    if (stored.strip().length() == stored.length()) {
      sheet.inlineString(row, column, stored);
    } else {
      // Only in this form does the library tell Excel to keep the white space at the ends.
      sheet.inlineString(row, column, RichText.builder().run(stored).end().build());
    }
  }

  private static @Nullable Number asNumber(Object value) {
    if (value instanceof Number number) {
      if (number instanceof Double real) {
        return Double.isFinite(real) ? real : null;
      }
      BigDecimal digits = Numbers.exact(number).stripTrailingZeros();
      boolean held =
          digits.precision() <= CellFormat.DIGITS.getPrecision()
              && Math.abs(digits.scale()) < MOST_EXPONENT - digits.precision();
      return held ? number : null;
    }
    return value instanceof LocalDate || value instanceof LocalTime || value instanceof Instant
        ? SerialDates.of(value)
        : null;
  }

  /** By default Excel would drop the zero of 1.50, and show twelve digits with an exponent. */
  private static @Nullable String format(Object value) {
    if (value instanceof BigDecimal number && number.scale() > 0) {
      return number.scale() > MOST_PLACES_SHOWN ? null : "0." + "0".repeat(number.scale());
    } else if (value instanceof LocalTime time) {
      return time.get(NANO_OF_SECOND) == 0 ? "hh:mm:ss" : "hh:mm:ss.000";
    } else if (value instanceof Instant instant) {
      return instant.get(NANO_OF_SECOND) == 0 ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd hh:mm:ss.000";
    } else if (value instanceof Number number) {
      return value instanceof Double || Math.abs(number.doubleValue()) < 1e11 ? null : "0";
    }
    return "yyyy-mm-dd";
  }
}
