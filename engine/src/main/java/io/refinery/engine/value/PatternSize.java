package io.refinery.engine.value;

import io.refinery.contracts.Limits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Measures a pattern before it is compiled. RE2/J writes counted repeats out and sets no bound, so
 * ((a{1000}){1000}){1000} would fill the heap.
 */
final class PatternSize {
  /** RE2/J follows a run of optional parts by recursion, one frame for each. */
  private static final int MOST_CHOICES = 2_000;

  private static final Pattern TOKEN =
      Pattern.compile(
          "\\\\Q.*?(?:\\\\E|$)|\\\\[xpP]\\{[^}]*+}|\\\\.|\\[\\^?+]?+(?:\\[:\\^?[a-z]++:]|\\\\.|[^]])*+]"
              + "|\\{([0-9]{1,4})(?:,([0-9]{0,4}))?}|.",
          Pattern.DOTALL);

  private record Size(long parts, long choices) {
    static final Size NONE = new Size(0, 0);

    Size plus(Size other) {
      return new Size(parts + other.parts, choices + other.choices);
    }
  }

  private PatternSize() {}

  static boolean isTooLarge(String pattern) {
    if (pattern.length() > Limits.PATTERN_LENGTH) {
      return true;
    }
    Deque<Size> outside = new ArrayDeque<>();
    Size before = Size.NONE;
    Size last = Size.NONE;
    for (Matcher token = TOKEN.matcher(pattern); token.find(); ) {
      String text = token.group();
      if (token.group(1) != null) {
        int least = Integer.parseInt(token.group(1));
        String upTo = token.group(2);
        int most = Math.max(least, upTo == null || upTo.isEmpty() ? 1 : Integer.parseInt(upTo));
        last = new Size(last.parts * most, last.choices * most + most - least);
      } else if (text.length() == 1 && "?*+|".contains(text)) {
        last = last.plus(new Size(0, 1));
      } else if (text.equals("(")) {
        outside.push(before.plus(last));
        before = Size.NONE;
        last = Size.NONE;
      } else if (text.equals(")") && !outside.isEmpty()) {
        last = before.plus(last).plus(new Size(1, 1));
        before = outside.pop();
      } else {
        before = before.plus(last);
        last = new Size(text.startsWith("\\Q") ? text.length() : 1, 0);
      }
      Size whole = before.plus(last);
      if (whole.parts > Limits.PATTERN_LENGTH
          || whole.choices > MOST_CHOICES
          || outside.size() > Limits.NESTING) {
        return true;
      }
    }
    return false;
  }
}
