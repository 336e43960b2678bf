package io.refinery.engine.value;

import static io.refinery.engine.value.Numbers.DIGITS_IN_LONG;

import io.refinery.contracts.Limits;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The ways in which text spells a number. */
public enum NumberText {
  /** {@code 1245.21}. Groups are refused, as nothing says what {@code 1,245} means. */
  PLAIN('.', ""),
  /** {@code 1,245.21}. */
  POINT('.', ", '’\u00A0\u202F\u2009"),
  /** {@code 1.245,21}. */
  COMMA(',', ". '’\u00A0\u202F\u2009");

  private final char mark;
  private final String separators;

  NumberText(char mark, String separators) {
    this.mark = mark;
    this.separators = separators;
  }

  /** The exact number, or null where the text is not one. */
  public @Nullable BigDecimal parse(String text) {
    int length = text.length();
    if (length == 0 || length > Limits.NUMBER_LENGTH) {
      return null;
    }
    boolean negative = text.charAt(0) == '-' || text.charAt(0) == '−';
    int start = negative || text.charAt(0) == '+' ? 1 : 0;
    int wholeEnd = endOfWholePart(text, start);
    if (wholeEnd < 0) {
      return null;
    }
    boolean marked = wholeEnd < length && text.charAt(wholeEnd) == mark;
    int end = marked ? endOfDigits(text, wholeEnd + 1) : wholeEnd;
    int scale = marked ? end - wholeEnd - 1 : 0;
    if ((wholeEnd == start && scale == 0) || (end < length && !isExponent(text, end))) {
      return null;
    }
    BigDecimal number = digits(text, start, end, scale);
    if (end < length) {
      number = number.scaleByPowerOfTen(Integer.parseInt(text, end + 1, length, 10));
    }
    return negative ? number.negate() : number;
  }

  /** As {@link #parse}, and also the negatives of accounts: {@code (12.45)} and {@code 5.00-}. */
  public @Nullable BigDecimal parseSigned(String text) {
    BigDecimal number = parse(text);
    Amount amount = number == null ? Amount.of(text) : null;
    return amount != null && amount.unit().isEmpty() ? parse(amount.number()) : number;
  }

  /** The decimal mark, as a flow gives it. */
  public String mark() {
    return String.valueOf(mark);
  }

  /** Whether this sign may stand between groups of digits. */
  public boolean separates(char sign) {
    return separators.indexOf(sign) >= 0;
  }

  /** The value of text that is only digits, and few enough for a long. Any other gives -1. */
  public static long shortInteger(String text) {
    if (text.isEmpty() || text.length() > DIGITS_IN_LONG) {
      return -1;
    }
    long value = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!isDigit(c)) {
        return -1;
      }
      value = value * 10 + (c - '0');
    }
    return value;
  }

  /** Whether the text is a number and nothing else: no plus sign, leading zero or exponent. */
  public static boolean isBareNumber(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int whole = endOfDigits(text, start);
    if (whole == start
        || (whole > start + 1 && text.charAt(start) == '0')
        || text.length() > Limits.NUMBER_LENGTH) {
      return false;
    }
    return whole == text.length()
        || (text.charAt(whole) == '.'
            && whole + 1 < text.length()
            && endOfDigits(text, whole + 1) == text.length());
  }

  /** Groups are threes, or India's twos before a last three; anything else gives -1. */
  private int endOfWholePart(String text, int start) {
    int at = endOfDigits(text, start);
    if (at == text.length() || text.charAt(at) == mark || separators.indexOf(text.charAt(at)) < 0) {
      return at;
    }
    char separator = text.charAt(at);
    int first = at - start;
    int inner = 0;
    int last = 0;
    while (at < text.length() && text.charAt(at) == separator) {
      if (inner != 0 && inner != last) {
        return -1;
      }
      inner = last;
      last = endOfDigits(text, at + 1) - at - 1;
      if (last == 0) {
        return -1;
      }
      at += last + 1;
    }
    int width = inner == 2 && separator == ',' ? 2 : 3;
    boolean regular = last == 3 && (inner == 0 || inner == width) && first >= 1 && first <= width;
    return regular && text.charAt(start) != '0' ? at : -1;
  }

  private static boolean isExponent(String text, int at) {
    if (Character.toLowerCase(text.charAt(at)) != 'e') {
      return false;
    }
    int start = text.startsWith("-", at + 1) || text.startsWith("+", at + 1) ? at + 2 : at + 1;
    int end = endOfDigits(text, start);
    return end == text.length()
        && end > start
        && end - start < 9
        && Integer.parseInt(text, start, end, 10) <= Limits.NUMBER_EXPONENT;
  }

  private static BigDecimal digits(String text, int start, int end, int scale) {
    if (end - start > DIGITS_IN_LONG) {
      StringBuilder digits = new StringBuilder();
      text.substring(start, end)
          .chars()
          .filter(c -> isDigit((char) c))
          .forEach(digits::appendCodePoint);
      return new BigDecimal(digits.toString()).scaleByPowerOfTen(-scale);
    }
    long unscaled = 0;
    for (int i = start; i < end; i++) {
      char c = text.charAt(i);
      unscaled = isDigit(c) ? unscaled * 10 + (c - '0') : unscaled;
    }
    return BigDecimal.valueOf(unscaled, scale);
  }

  /** Where the run of ASCII digits that starts here ends. */
  public static int endOfDigits(String text, int from) {
    int at = from;
    while (at < text.length() && isDigit(text.charAt(at))) {
      at++;
    }
    return at;
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static boolean hasDigit(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (isDigit(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }
}
