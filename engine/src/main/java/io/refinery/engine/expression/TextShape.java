package io.refinery.engine.expression;

import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The pattern of a text as people see it: {@code 12.0 oz} is {@code 99.9 aa}. A long run of one
 * kind shrinks, so that words of any length are {@code aaa…}.
 */
public final class TextShape {
  private static final char MORE = '…';
  private static final String SPECIAL = "\\.+*?()|[]{}^$";

  /**
   * @param longest the longest run that is spelt out
   */
  private record Run(char sign, String regex, int longest, IntPredicate holds) {}

  private static final List<Run> RUNS =
      List.of(
          new Run('9', "\\d", 12, c -> c >= '0' && c <= '9'),
          new Run('A', "\\p{Lu}", 3, c -> Character.getType(c) == Character.UPPERCASE_LETTER),
          new Run('a', "\\p{Ll}", 3, c -> Character.getType(c) == Character.LOWERCASE_LETTER),
          new Run('x', "\\p{Lo}", 3, c -> Character.getType(c) == Character.OTHER_LETTER),
          new Run('⋯', "[…⋯]", 3, c -> c == MORE || c == '⋯'));

  private TextShape() {}

  public static String of(String text) {
    StringBuilder shape = new StringBuilder();
    int[] points = text.codePoints().toArray();
    for (int at = 0; at < points.length; ) {
      Run run = runOf(points[at]);
      if (run == null) {
        shape.appendCodePoint(points[at++]);
        continue;
      }
      int start = at;
      while (at < points.length && run.holds.test(points[at])) {
        at++;
      }
      shape.append(String.valueOf(run.sign).repeat(Math.min(at - start, run.longest)));
      shape.append(at - start > run.longest ? String.valueOf(MORE) : "");
    }
    return shape.toString();
  }

  private static @Nullable Run runOf(int point) {
    for (Run run : RUNS) {
      if (run.holds.test(point)) {
        return run;
      }
    }
    return null;
  }

  /** The regular expression that matches exactly the texts of this shape. */
  static String regexOf(String shape) {
    StringBuilder regex = new StringBuilder("^");
    for (int at = 0; at < shape.length(); ) {
      char sign = shape.charAt(at);
      Run run = RUNS.stream().filter(each -> each.sign == sign).findAny().orElse(null);
      int start = at++;
      if (run == null) {
        regex.append(literal(String.valueOf(sign)));
        continue;
      }
      while (at < shape.length() && shape.charAt(at) == sign) {
        at++;
      }
      int length = at - start;
      boolean open = at < shape.length() && shape.charAt(at) == MORE;
      at += open ? 1 : 0;
      regex.append(run.regex);
      regex.append(open ? "{" + (length + 1) + ",}" : length > 1 ? "{" + length + "}" : "");
    }
    return regex.append('$').toString();
  }

  /** The shape that {@link #regexOf} gives this for, if there is one. */
  static @Nullable String shapeOf(String regex) {
    StringBuilder shape = new StringBuilder();
    for (int at = 1; at < regex.length() - 1; ) {
      int start = at;
      Run run =
          RUNS.stream().filter(each -> regex.startsWith(each.regex, start)).findAny().orElse(null);
      if (run == null) {
        at += regex.charAt(at) == '\\' ? 1 : 0;
        shape.append(regex.charAt(at++));
        continue;
      }
      at += run.regex.length();
      String repeat = regex.substring(at, Math.max(at, regex.indexOf('}', at) + 1));
      boolean repeats = repeat.matches("\\{[1-9]\\d?,?}");
      boolean open = repeats && repeat.contains(",");
      int length = repeats ? Integer.parseInt(repeat.replaceAll("\\D", "")) : 1;
      shape.append(String.valueOf(run.sign).repeat(open ? length - 1 : length));
      shape.append(open ? String.valueOf(MORE) : "");
      at += repeats ? repeat.length() : 0;
    }
    return regexOf(shape.toString()).equals(regex) ? shape.toString() : null;
  }

  /** A regular expression that matches this text as it stands. */
  public static String literal(String text) {
    StringBuilder regex = new StringBuilder();
    text.chars().forEach(c -> regex.append(SPECIAL.indexOf(c) < 0 ? "" : "\\").append((char) c));
    return regex.toString();
  }
}
