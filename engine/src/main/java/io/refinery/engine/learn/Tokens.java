package io.refinery.engine.learn;

import io.refinery.engine.value.NumberText;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Text as runs of letters, runs of digits, and single other characters. */
final class Tokens {
  private Tokens() {}

  static List<String> of(String text) {
    List<String> tokens = new ArrayList<>();
    int start = 0;
    for (int at = 1; at <= text.length(); at++) {
      if (!continues(text, at)) {
        tokens.add(text.substring(start, at));
        start = at;
      }
    }
    return tokens;
  }

  /** Whether this position lies within a token. */
  static boolean continues(String text, int at) {
    if (at <= 0 || at >= text.length()) {
      return false;
    }
    char before = text.charAt(at - 1);
    char next = text.charAt(at);
    return Character.isLowSurrogate(next)
        || (isLetter(before) && isLetter(next))
        || (NumberText.isDigit(before) && NumberText.isDigit(next));
  }

  static boolean isLetter(char c) {
    return Character.isLetter(c) || Character.getType(c) == Character.NON_SPACING_MARK;
  }

  static boolean isWord(String token) {
    return isLetter(token.charAt(0));
  }

  static boolean isNumber(String token) {
    return NumberText.isDigit(token.charAt(0));
  }

  static boolean isMark(String token) {
    return !isWord(token) && !isNumber(token);
  }

  /** The marks between words and numbers: each alone, and each whole run of them. */
  static Set<String> separators(String text) {
    Set<String> separators = new LinkedHashSet<>();
    String run = "";
    for (String token : of(text)) {
      if (isMark(token)) {
        separators.add(token);
        run += token;
      } else {
        separators.add(run);
        run = "";
      }
    }
    separators.add(run);
    separators.remove("");
    return separators;
  }

  /** The letters and digits alone, in one case. */
  static String skeleton(String text) {
    StringBuilder kept = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      if (Character.isLetterOrDigit(text.charAt(at))) {
        kept.append(Character.toLowerCase(text.charAt(at)));
      }
    }
    return kept.toString();
  }

  /**
   * A pattern for all text that is built like this, with each number as long as here or of any
   * length.
   */
  static String pattern(String text, boolean countingDigits) {
    StringBuilder pattern = new StringBuilder("^");
    for (String token : of(text)) {
      if (isWord(token)) {
        pattern.append("\\pL+");
      } else if (isNumber(token)) {
        pattern.append(countingDigits ? "\\d{" + token.length() + "}" : "\\d+");
      } else {
        pattern.append("\\^$.|?*+()[]{}".contains(token) ? "\\" : "").append(token);
      }
    }
    return pattern.append('$').toString();
  }
}
