package io.refinery.connectors.delimited;

import io.refinery.engine.inference.Form;
import io.refinery.engine.value.Amount;
import io.refinery.engine.value.Text;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a cell looks like, for telling rows from names and notes. It is more generous than
 * inference, which must never change a value: {@code £5} and {@code Oct-14} stay text, but they are
 * not words.
 */
enum CellKind {
  EMPTY,
  /** {@code NA}, {@code -} and their like, which fit any column. */
  MISSING,
  NUMBER,
  /** A number with a currency or a percent sign. */
  AMOUNT,
  TIME,
  BOOLEAN,
  /** A web or mail address. */
  ADDRESS,
  TEXT;

  private static final int LONGEST_VALUE = 100;
  private static final Set<String> PLACEHOLDERS =
      Set.of(
          "-", "--", "–", "—", ".", "..", "...", "…", "*", "?", ":", "n/a", "n.a.", "na", "nan",
          "null", "inf", "-inf", "none", "unknown", "tbd");

  /** Compiled on first use, as a clean file needs few of them. */
  private static final class Loose {
    static final Pattern TIME =
        Pattern.compile(
            """
            (?: \\d{1,4} ([-/.]) \\d{1,2} \\1 \\d{1,4} \\.?
              | (?:[a-z]{3,9},?\\ )? (?:\\d{1,4} (?:st|nd|rd|th)? [-/.\\ ]*)?
                (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)
                (?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)? (?:[-/.,\\ ]*\\d{1,4}){0,2}
              | (?=\\d{1,2}:) )
            (?: [,\\ T]* \\d{1,2}:\\d\\d [-+:.\\d\\ ]* \\h? [a-z]{0,4} [\\ \\d]* )?
            """,
            Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);
    static final Pattern ADDRESS = Pattern.compile("https?://\\S+|[^@\\s]+@[^@\\s]+\\.\\p{L}+");
  }

  /** The kind of a text without white space around it. */
  static CellKind of(String text) {
    if (text.isEmpty()) {
      return EMPTY;
    } else if (text.length() > LONGEST_VALUE) {
      return TEXT;
    }
    return switch (Form.of(text).family()) {
      case ANY -> MISSING;
      case DECIMAL -> NUMBER;
      case TIMESTAMP -> TIME;
      case BOOLEAN -> BOOLEAN;
      default -> ofText(text);
    };
  }

  private static CellKind ofText(String text) {
    if (PLACEHOLDERS.contains(Text.lower(text)) || (text.startsWith("#") && text.endsWith("!"))) {
      return MISSING;
    } else if (text.contains("@") || text.startsWith("http")) {
      return Loose.ADDRESS.matcher(text).matches() ? ADDRESS : TEXT;
    } else if (!hasDigit(text)) {
      return TEXT;
    } else if (Loose.TIME.matcher(text).matches()) {
      return TIME;
    }
    Amount amount = Amount.of(text);
    if (amount == null || !amount.isFigure() || !amount.isNumber()) {
      return TEXT;
    }
    return amount.unit().isEmpty() ? NUMBER : AMOUNT;
  }

  private static boolean hasDigit(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) >= '0' && text.charAt(at) <= '9') {
        return true;
      }
    }
    return false;
  }

  /** Whether it is a value that no one would take for a word. */
  boolean isTyped() {
    return this != EMPTY && this != MISSING && this != TEXT;
  }

  boolean isFigure() {
    return this == NUMBER || this == AMOUNT;
  }

  /** The kind of column that holds it. */
  CellKind family() {
    return this == AMOUNT ? NUMBER : this;
  }
}
