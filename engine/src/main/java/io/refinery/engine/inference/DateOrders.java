package io.refinery.engine.inference;

import io.refinery.engine.value.Dates;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.TimePattern;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The formats, other than ISO's, that fit every date of a column so far. */
final class DateOrders {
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

  private final List<TimePattern> fitting = new ArrayList<>(Known.FORMATS);
  private long leadOfNearYears;

  static boolean resembles(String text) {
    return text.length() >= SHORTEST
        && text.length() <= LONGEST
        && NumberText.isDigit(text.charAt(text.length() - 1))
        && hasYear(text)
        && (NumberText.isDigit(text.charAt(0)) || text.charAt(text.length() - 5) == ' ')
        && SHAPE.matcher(text).matches();
  }

  /** A cheap test that spares most numbers and codes the pattern. */
  private static boolean hasYear(String text) {
    return NumberText.endOfDigits(text, 0) == YEAR
        || NumberText.endOfDigits(text, text.length() - YEAR) == text.length();
  }

  void add(String text) {
    fitting.removeIf(format -> format.parse(text) == null);
    int year = NumberText.endOfDigits(text, 0) == YEAR ? 0 : text.length() - YEAR;
    leadOfNearYears += Dates.isNearOurs(Integer.parseInt(text, year, year + YEAR, 10)) ? 1 : -1;
  }

  void narrowTo(DateOrders other) {
    fitting.retainAll(other.fitting);
    leadOfNearYears += other.leadOfNearYears;
  }

  List<TimePattern> fitting() {
    return List.copyOf(fitting);
  }

  /** The one way to read the column, or null. "May" fits two formats, which agree. */
  @Nullable TimePattern settled() {
    boolean named = !fitting.isEmpty() && fitting.get(0).toString().contains("MMM");
    return (fitting.size() == 1 || named) && !areFarOff() ? fitting.get(0) : null;
  }

  /** Build numbers such as 10.2.3300 have the shape of dates. */
  boolean areFarOff() {
    return leadOfNearYears < 0;
  }
}
