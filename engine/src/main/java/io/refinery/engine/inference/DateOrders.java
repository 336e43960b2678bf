package io.refinery.engine.inference;

import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.TimePattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The formats, other than ISO's, that fit every date of a column so far. */
final class DateOrders {
  private static final int SHORTEST = "1/2/2026".length();
  private static final int LONGEST = "September 30, 2026".length();

  // Years have four digits: with two, the year could swap as well.
  private static final Pattern SHAPE =
      Pattern.compile(
          "\\d{1,2}([-./])\\d{1,2}\\1\\d{4}|\\d{4}([-./])\\d{1,2}\\2\\d{1,2}"
              + "|\\d{1,2}([- ])[A-Za-z]{3,9}\\3\\d{4}|[A-Za-z]{3,9} \\d{1,2}, \\d{4}");

  private static final String FORMATS =
      "dd/MM/yyyy|MM/dd/yyyy|dd.MM.yyyy|MM.dd.yyyy|dd-MM-yyyy|MM-dd-yyyy|yyyy/MM/dd|yyyy.MM.dd"
          + "|dd MMM yyyy|dd MMMM yyyy|dd-MMM-yyyy|MMM dd, yyyy|MMMM dd, yyyy";

  private final List<TimePattern> fitting =
      Arrays.stream(FORMATS.split("\\|", -1))
          .map(TimePattern::of)
          .collect(Collectors.toCollection(ArrayList::new));

  static boolean resembles(String text) {
    return text.length() >= SHORTEST
        && text.length() <= LONGEST
        && NumberText.isDigit(text.charAt(text.length() - 1))
        && (NumberText.isDigit(text.charAt(0)) || text.charAt(text.length() - 6) == ',')
        && SHAPE.matcher(text).matches();
  }

  void add(String text) {
    fitting.removeIf(format -> format.parse(text) == null);
  }

  List<TimePattern> fitting() {
    return List.copyOf(fitting);
  }

  /** The one way to read the column, or null. "May" fits two formats, which agree. */
  @Nullable TimePattern settled() {
    boolean named = !fitting.isEmpty() && fitting.get(0).toString().contains("MMM");
    return fitting.size() == 1 || named ? fitting.get(0) : null;
  }
}
