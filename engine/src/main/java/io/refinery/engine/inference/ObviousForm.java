package io.refinery.engine.inference;

import static io.refinery.engine.value.Numbers.DIGITS_IN_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.value.ByteSearch;
import io.refinery.engine.value.Conversion;
import java.time.Month;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commonest forms, told from UTF-8 without decoding it. It agrees with {@link Form#of}. */
final class ObviousForm {
  private static final int GROUP = 3;
  private static final int LONGEST_WORD = "false".length();
  private static final byte[] INSTANT = "0000-00-00T00:00:00".getBytes(UTF_8);
  private static final int DATE_LENGTH = 10;

  private static final long TRUE = wordOf("true");
  private static final long FALSE = wordOf("false");
  private static final long[] MARKERS =
      Stream.concat(Conversion.MISSING.stream(), Form.NOT_A_NUMBER.stream())
          .mapToLong(ObviousForm::wordOf)
          .toArray();
  private static final int LONGEST_MARKER = 4;

  private ObviousForm() {}

  /** Null where it takes a closer look. The text is not empty. */
  static @Nullable Form of(byte[] text, int from, int to) {
    byte first = text[from];
    if (isDigit(first)) {
      int whole = endOfDigits(text, from, to);
      return whole < to && text[whole] == '-'
          ? ofIso(text, from, to)
          : ofNumber(text, from, whole, to);
    } else if (first == '-' && to - from > 1 && isDigit(text[from + 1])) {
      boolean bareZero = to - from == 2 && text[from + 1] == '0';
      return bareZero ? null : ofNumber(text, from + 1, endOfDigits(text, from + 1, to), to);
    } else if (first == '-' || first == '.' || first == (byte) 0xE2) {
      // The last begins the minus sign.
      return null;
    } else if (isPadding(first)) {
      return ofPadded(text, from, to);
    } else if (first == (byte) 0xC2 && to - from > 1 && text[from + 1] == (byte) 0xA0) {
      return null;
    }
    boolean couldBeMarker = (first | 0x20) == 'n' || first == '\\' || first == '#';
    if (to - from > LONGEST_WORD) {
      // Only "May 1, 2026" and a padded marker are more than text, and "falſe" folds to a boolean.
      boolean couldBeDate = text[to - 5] == ' ' && (text[to - 6] == ',' || isDigit(text[to - 6]));
      boolean padded = couldBeMarker && !outgrowsMarker(text, from, to);
      return couldBeDate || padded || ((first | 0x20) == 'f' && to - from == LONGEST_WORD + 1)
          ? null
          : Form.TEXT;
    }
    return couldBeMarker || (first | 0x20) == 't' || (first | 0x20) == 'f'
        ? ofWord(text, from, to)
        : Form.TEXT;
  }

  /** A few bytes that start as a marker or a boolean does. */
  private static @Nullable Form ofWord(byte[] text, int from, int to) {
    long word = ByteSearch.word(text, from, to);
    if (text[to - 1] <= ' ' || !ByteSearch.isAscii(word)) {
      return null;
    }
    for (long marker : MARKERS) {
      if (word == marker) {
        return Form.MARKER;
      }
    }
    long lower = ByteSearch.lower(word);
    return lower == TRUE || lower == FALSE ? Form.BOOLEAN : Form.TEXT;
  }

  /** Whether the text from here shows more than a marker does, whatever padding follows. */
  private static boolean outgrowsMarker(byte[] text, int from, int to) {
    return to - from > LONGEST_MARKER && (text[from + LONGEST_MARKER] > ' ' || text[to - 1] > ' ');
  }

  private static long wordOf(String text) {
    return ByteSearch.word(text.getBytes(UTF_8), 0, text.length());
  }

  /** Only a number or a marker is more than text within padding, and few letters start one. */
  private static @Nullable Form ofPadded(byte[] text, int from, int to) {
    int at = from;
    while (at < to - 1 && isPadding(text[at])) {
      at++;
    }
    int lower = text[at] | 0x20;
    boolean isAccented = text[at] >= (byte) 0xC3 && text[at] <= (byte) 0xDF;
    return isAccented
            || (lower >= 'a' && lower <= 'z' && (lower != 'n' || outgrowsMarker(text, at, to)))
        ? Form.TEXT
        : null;
  }

  private static boolean isPadding(byte b) {
    return b == ' ' || b == '\t';
  }

  private static @Nullable Form ofNumber(byte[] text, int from, int whole, int to) {
    if (whole - from > DIGITS_IN_LONG || (text[from] == '0' && whole - from > 1)) {
      return null;
    } else if (whole == to) {
      return Form.INTEGER;
    } else if (text[whole] == ' ') {
      return whole - from <= GROUP && text[from] != '0' ? ofSpacedGroups(text, whole, to) : null;
    }
    int fraction = to - whole - 1;
    if (fraction == 0 || fraction > DIGITS_IN_LONG || endOfDigits(text, whole + 1, to) < to) {
      return null;
    } else if (fraction == GROUP && whole - from <= GROUP && text[from] != '0') {
      return text[whole] == '.' ? Form.POINT_OR_GROUP : null;
    }
    return text[whole] == '.' ? Form.POINT_DECIMAL : text[whole] == ',' ? Form.COMMA_DECIMAL : null;
  }

  /** What follows the first digits of {@code 1 492,14}. */
  private static @Nullable Form ofSpacedGroups(byte[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] == ' ' && endOfDigits(text, at + 1, to) == at + 1 + GROUP) {
      at += 1 + GROUP;
    }
    boolean hasFraction = at + 1 < to && text[at] == ',' && endOfDigits(text, at + 1, to) == to;
    return hasFraction && to - from <= DIGITS_IN_LONG ? Form.COMMA_DECIMAL : null;
  }

  private static @Nullable Form ofIso(byte[] text, int from, int to) {
    int length = to - from == DATE_LENGTH ? DATE_LENGTH : INSTANT.length;
    if (to - from < length) {
      return null;
    }
    for (int at = 0; at < length; at += Long.BYTES) {
      if (!fits(
          ByteSearch.word(text, from + at, from + length), ByteSearch.word(INSTANT, at, length))) {
        return null;
      }
    }
    int month = pair(text, from + 5);
    int day = pair(text, from + 8);
    if (month < 1 || month > 12 || day < 1 || day > Month.of(month).minLength()) {
      return null;
    } else if (length == DATE_LENGTH) {
      return Form.DATE;
    }
    int end = from + length;
    if (end < to && text[end] == '.') {
      int digits = endOfDigits(text, end + 1, to) - end - 1;
      end += digits >= 1 && digits <= 9 ? digits + 1 : 0;
    }
    boolean onTheClock =
        pair(text, from + 11) < 24 && pair(text, from + 14) < 60 && pair(text, from + 17) < 60;
    return onTheClock && end == to - 1 && text[end] == 'Z' ? Form.TIMESTAMP : null;
  }

  /**
   * Whether eight bytes have a digit where the pattern has a 0, and its other signs as they are.
   */
  private static boolean fits(long word, long pattern) {
    long ones = 0x0101010101010101L;
    // These three bits tell 0 from the other signs of the pattern.
    long digits = (pattern >>> 4) & ~(pattern >>> 3) & ~(pattern >>> 2) & ones;
    long difference = word ^ pattern;
    return ((difference | (difference + (ones * 0x7F - digits * 9))) & ones * 0x80) == 0;
  }

  private static int pair(byte[] text, int at) {
    return (text[at] - '0') * 10 + text[at + 1] - '0';
  }

  private static int endOfDigits(byte[] text, int from, int to) {
    int at = from;
    while (at < to && isDigit(text[at])) {
      at++;
    }
    return at;
  }

  private static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }
}
