package io.refinery.engine.repair;

import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The patterns of a column's values, as regular expressions. */
final class Patterns {
  private static final Pattern RUN =
      Pattern.compile("([0-9]+)|(\\p{Lu}+(?!\\p{L}))|(\\p{L}[\\p{L}\\p{M}]*)|(?s:.)");
  private static final Pattern WORDS = Pattern.compile("[\\p{L}\\p{M} .'’&-]+");
  private static final String ANY_WORDS = "[\\pL .'&-]+";
  private static final String ANY_NUMBER = "-?\\d+(?:\\.\\d+)?";
  private static final int LONGEST = 80;
  private static final double NEARLY_ALL = 0.8;

  private final TableColumn column;
  private final String[] loose;
  private final Map<String, Integer> looseCounts = new HashMap<>();
  private final @Nullable String fixed;

  Patterns(TableColumn column) {
    this.column = column;
    loose = column.codes().mapToObj(code -> loose(column.text(code))).toArray(String[]::new);
    Map<String, Integer> exactCounts = new HashMap<>();
    column
        .codes()
        .forEach(
            code -> {
              looseCounts.merge(loose[code], column.count(code), Integer::sum);
              exactCounts.merge(exact(column.text(code)), column.count(code), Integer::sum);
            });
    fixed =
        exactCounts.entrySet().stream()
            .filter(each -> each.getValue() >= NEARLY_ALL * column.present())
            .map(Map.Entry::getKey)
            .filter(pattern -> !pattern.isEmpty() && !pattern.contains("\\pL"))
            .findAny()
            .orElse(null);
  }

  TableColumn column() {
    return column;
  }

  /**
   * The pattern of digits, capitals and signs that nearly all values have to the letter, if any.
   */
  @Nullable String fixed() {
    return fixed;
  }

  boolean fitsFixed(String text) {
    return exact(text).equals(fixed);
  }

  /** A value's pattern, in which lengths do not count. */
  String of(int code) {
    return loose[code];
  }

  /** Whether a text would be at home in the column. */
  boolean isUsual(String text) {
    return column.count(column.codeOf(text)) > 1 || share(loose(text)) >= 1 - NEARLY_ALL;
  }

  double share(String pattern) {
    return looseCounts.getOrDefault(pattern, 0) / (double) column.present();
  }

  private static String loose(String text) {
    if (NumberText.PLAIN.parse(text) != null) {
      return ANY_NUMBER;
    }
    boolean shortCode = text.length() <= 3 && text.equals(Text.upper(text));
    return !shortCode && WORDS.matcher(text).matches() ? ANY_WORDS : pattern(text, false);
  }

  private static String exact(String text) {
    return pattern(text, true);
  }

  private static String pattern(String text, boolean lengths) {
    StringBuilder pattern = new StringBuilder();
    for (Matcher run = RUN.matcher(text.length() > LONGEST ? "" : text); run.find(); ) {
      String times = lengths ? "{" + run.group().length() + "}" : "+";
      if (run.group(1) != null) {
        pattern.append("\\d").append(times);
      } else if (run.group(2) != null) {
        pattern.append("\\p{Lu}").append(times);
      } else {
        pattern.append(run.group(3) != null ? "\\pL+" : Proposal.literally(run.group()));
      }
    }
    return pattern.toString();
  }
}
