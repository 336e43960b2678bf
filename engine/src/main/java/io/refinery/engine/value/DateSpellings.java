package io.refinery.engine.value;

import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways to write a date, other than ISO's, that are read without being given a format. */
public final class DateSpellings {
  private static final int YEAR = 4;
  private static final int SHORTEST = "1/2/2026".length();
  private static final int LONGEST = "September 30, 2026".length();

  // Years have four digits: with two, the year could swap as well.
  private static final Pattern SHAPE =
      Pattern.compile(
          "\\d{1,2}([-./])\\d{1,2}\\1\\d{4}|\\d{4}([-./])\\d{1,2}\\2\\d{1,2}"
              + "|\\d{1,2}([- ])[A-Za-z]{3,9}\\3\\d{4}|[A-Za-z]{3,9} \\d{1,2},? \\d{4}");

  /** Compiled only when a first such date is met. */
  private static final class Known {
    static final List<TimePattern> FORMATS =
        Stream.of(
                "dd/MM/yyyy",
                "MM/dd/yyyy",
                "dd.MM.yyyy",
                "MM.dd.yyyy",
                "dd-MM-yyyy",
                "MM-dd-yyyy",
                "yyyy/MM/dd",
                "yyyy.MM.dd",
                "dd MMM yyyy",
                "dd MMMM yyyy",
                "dd-MMM-yyyy",
                "MMM dd, yyyy",
                "MMMM dd, yyyy",
                "MMM dd yyyy",
                "MMMM dd yyyy")
            .map(TimePattern::of)
            .toList();
  }

  private DateSpellings() {}

  public static List<TimePattern> formats() {
    return Known.FORMATS;
  }

  public static boolean resembles(String text) {
    return text.length() >= SHORTEST
        && text.length() <= LONGEST
        && NumberText.isDigit(text.charAt(text.length() - 1))
        && hasYear(text)
        && (NumberText.isDigit(text.charAt(0)) || endsInDayAndYear(text))
        && SHAPE.matcher(text).matches();
  }

  private static boolean endsInDayAndYear(String text) {
    char beforeSpace = text.charAt(text.length() - YEAR - 2);
    return text.charAt(text.length() - YEAR - 1) == ' '
        && (beforeSpace == ',' || NumberText.isDigit(beforeSpace));
  }

  /** A cheap test that spares most numbers and codes the pattern. */
  private static boolean hasYear(String text) {
    return NumberText.endOfDigits(text, 0) == YEAR
        || NumberText.endOfDigits(text, text.length() - YEAR) == text.length();
  }

  /** For a text that {@link #resembles} a date. Build numbers such as 10.2.3300 do that too. */
  public static boolean hasNearYear(String text) {
    int year = NumberText.endOfDigits(text, 0) == YEAR ? 0 : text.length() - YEAR;
    return Dates.isNearOurs(Integer.parseInt(text, year, year + YEAR, 10));
  }

  /** Whether the format starts with the month's number. */
  public static boolean isMonthFirst(TimePattern format) {
    return format.toString().startsWith("MM") && !format.toString().startsWith("MMM");
  }

  /**
   * The date that a text spells, a {@link Failure} if it spells two, or else the value as it is.
   *
   * @param column what the rest of the text's column shows
   */
  static @Nullable Object read(@Nullable Object value, TextOrder column) {
    if (!(value instanceof String text) || !resembles(text) || !hasNearYear(text)) {
      return value;
    }
    LocalDate found = null;
    TimePattern first = null;
    for (TimePattern format : Known.FORMATS) {
      if (format.parse(text) instanceof LocalDate date) {
        if (column == (isMonthFirst(format) ? TextOrder.MONTH_FIRST : TextOrder.DAY_FIRST)) {
          return date;
        } else if (found != null && !found.equals(date)) {
          return Failure.of(
              text,
              "could be %s or %s; convert it with the format %s or %s"
                  .formatted(found, date, first, format));
        }
        found = date;
        first = format;
      }
    }
    return found == null ? value : found;
  }
}
