package io.refinery.engine.profile;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The shapes of texts: {@code N14228} is {@code A99999}, and {@code Zoë} is {@code Aa}. */
final class TextPatterns {
  private static final int LONGEST = 40;

  private TextPatterns() {}

  static List<ValueCount> of(List<ValueCount> values) {
    Map<String, Long> patterns = new HashMap<>();
    for (ValueCount each : values) {
      if (each.value() instanceof String text) {
        patterns.merge(of(text), each.count(), Long::sum);
      } else if (each.value() instanceof ValueKey.Abridged abridged && abridged.isText()) {
        patterns.merge(of(abridged.toString()), each.count(), Long::sum);
      }
    }
    return patterns.entrySet().stream()
        .map(each -> new ValueCount(each.getKey(), each.getValue()))
        .toList();
  }

  /** Words differ in length where codes do not, so only a run of small letters shrinks to one. */
  private static String of(String text) {
    StringBuilder pattern = new StringBuilder();
    int last = 0;
    for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
      if (pattern.length() >= LONGEST) {
        return pattern + "…";
      }
      int c = text.codePointAt(at);
      int shape =
          Character.isDigit(c)
              ? '9'
              : Character.isUpperCase(c) ? 'A' : Character.isLetter(c) ? 'a' : c;
      if (shape != 'a' || last != 'a') {
        pattern.appendCodePoint(shape);
      }
      last = shape;
    }
    return pattern.toString();
  }
}
