package io.refinery.engine.value;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/** Reads ISO 8601 dates and times, cheaply enough to try on every cell of a file. */
public final class TimeText {
  private static final int DATE_LENGTH = 10;
  private static final int SECONDS_IN_A_DAY = 86_400;
  private static final long START_OF_YEAR_0 = LocalDate.of(0, 1, 1).toEpochDay() * SECONDS_IN_A_DAY;
  private static final long END_OF_YEAR_9999 =
      LocalDate.of(10_000, 1, 1).toEpochDay() * SECONDS_IN_A_DAY;

  private TimeText() {}

  /**
   * A LocalDate, LocalTime, LocalDateTime or OffsetDateTime, by what the text holds, or null. A
   * space may stand for the T.
   */
  public static @Nullable TemporalAccessor parse(String text) {
    if (is(text, 2, ':')) {
      return endOfTime(text, 0) == text.length() ? time(text, 0) : null;
    }
    LocalDate date = date(text);
    if (date == null || text.length() == DATE_LENGTH) {
      return date;
    }
    int start = DATE_LENGTH + 1;
    LocalTime time = "Tt ".indexOf(text.charAt(DATE_LENGTH)) < 0 ? null : time(text, start);
    if (time == null) {
      return null;
    }
    int end = endOfTime(text, start);
    if (end == text.length()) {
      return LocalDateTime.of(date, time);
    }
    ZoneOffset offset =
        end == text.length() - 1 && is(text, end, 'Z')
            ? ZoneOffset.UTC
            : offset(text.substring(is(text, end, ' ') ? end + 1 : end));
    return offset == null ? null : OffsetDateTime.of(date, time, offset);
  }

  /** A date alone or a time alone with the offset Z, as Debezium and XML write them, or null. */
  static @Nullable TemporalAccessor inUtc(String text) {
    TemporalAccessor time = text.endsWith("Z") ? parse(text.substring(0, text.length() - 1)) : null;
    return time instanceof LocalDate || time instanceof LocalTime ? time : null;
  }

  /** Whether its year is one of four digits. */
  static boolean hasPlainYear(Instant instant) {
    return instant.getEpochSecond() >= START_OF_YEAR_0
        && instant.getEpochSecond() < END_OF_YEAR_9999;
  }

  /** Writes an instant of such a year as its {@code toString} does, without a formatter. */
  static void write(Instant instant, ByteSink out) {
    LocalDate date =
        LocalDate.ofEpochDay(Math.floorDiv(instant.getEpochSecond(), SECONDS_IN_A_DAY));
    int second = Math.floorMod(instant.getEpochSecond(), SECONDS_IN_A_DAY);
    write(date.getYear(), 4, out);
    write(date.getMonthValue(), 2, out.put('-'));
    write(date.getDayOfMonth(), 2, out.put('-'));
    write(second / 3_600, 2, out.put('T'));
    write(second / 60 % 60, 2, out.put(':'));
    write(second % 60, 2, out.put(':'));
    int fraction = instant.getNano();
    if (fraction != 0) {
      int digits = 9;
      for (; fraction % 1_000 == 0; fraction /= 1_000) {
        digits -= 3;
      }
      write(fraction, digits, out.put('.'));
    }
    out.put('Z');
  }

  private static void write(int number, int digits, ByteSink out) {
    int at = out.grow(digits);
    for (int left = digits, rest = number; left > 0; left--, rest /= 10) {
      out.array()[--at] = (byte) ('0' + rest % 10);
    }
  }

  private static @Nullable LocalDate date(String text) {
    int year = number(text, 0, 4);
    int month = number(text, 5, 2);
    int day = number(text, 8, 2);
    if (year < 0 || !is(text, 4, '-') || !is(text, 7, '-') || month < 1 || month > 12 || day < 1) {
      return null;
    }
    return day > Month.of(month).length(Year.isLeap(year)) ? null : LocalDate.of(year, month, day);
  }

  private static @Nullable LocalTime time(String text, int at) {
    int hour = number(text, at, 2);
    int minute = is(text, at + 2, ':') ? number(text, at + 3, 2) : -1;
    int second = is(text, at + 5, ':') ? number(text, at + 6, 2) : 0;
    int digits = endOfTime(text, at) - (at + 9);
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) {
      return null;
    } else if (digits < 0) {
      return LocalTime.of(hour, minute, second);
    } else if (digits == 0 || digits > 9) {
      return null;
    }
    int nanos = number(text, at + 9, digits);
    for (int i = digits; i < 9; i++) {
      nanos *= 10;
    }
    return LocalTime.of(hour, minute, second, nanos);
  }

  private static int endOfTime(String text, int at) {
    if (!is(text, at + 5, ':')) {
      return at + 5;
    } else if (!is(text, at + 8, '.')) {
      return at + 8;
    }
    int end = at + 9;
    while (number(text, end, 1) >= 0) {
      end++;
    }
    return end;
  }

  private static @Nullable ZoneOffset offset(String text) {
    if (text.equalsIgnoreCase("Z") || text.equals("UTC")) {
      return ZoneOffset.UTC;
    }
    try {
      return text.length() >= 3 && number(text, 1, 2) >= 0 ? ZoneOffset.of(text) : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static boolean is(String text, int at, char expected) {
    return at < text.length() && text.charAt(at) == expected;
  }

  private static int number(String text, int at, int digits) {
    int value = 0;
    for (int i = at; i < at + digits; i++) {
      int digit = i < text.length() ? text.charAt(i) - '0' : -1;
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = value * 10 + digit;
    }
    return value;
  }
}
