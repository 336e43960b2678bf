package io.refinery.engine.inference;

import static io.refinery.engine.value.NumberText.endOfDigits;
import static io.refinery.engine.value.NumberText.isDigit;
import static io.refinery.engine.value.Numbers.DIGITS_IN_LONG;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.DateSpellings;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.TimeText;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How one text is written, as far as that bears on its type. */
public enum Form {
  /** {@code NA} and its like: null beside values of one type, and otherwise text. */
  MARKER,
  BOOLEAN,
  INTEGER,
  /** Digits past 64 bits. */
  HUGE_INTEGER,
  /** {@code 1E5} or {@code -0}: a number among fractions, but a code among whole numbers. */
  NUMBER_OR_CODE,
  POINT_DECIMAL,
  /** {@code 2.644}. */
  POINT_OR_GROUP,
  /** {@code 1.234.567}, or {@code 1 500} with the no-break space that spreadsheets write. */
  GROUPS,
  /** {@code 12,5} or {@code 1.245,21}. */
  COMMA_DECIMAL,
  /** {@code 2,644}. */
  COMMA_OR_GROUP,
  DATE,
  /** A date that is not in ISO form, but may be in one of {@link DateSpellings}. */
  OTHER_DATE,
  TIME,
  TIMESTAMP,
  /** A date and a time that name no instant, as they have no offset. */
  LOCAL_TIMESTAMP,
  TEXT;

  static final List<String> NOT_A_NUMBER = List.of("NaN", "nan");

  private static final int GROUP = 3;
  private static final Pattern SCIENTIFIC =
      Pattern.compile("-?(0|[1-9][0-9]*)([.,][0-9]+)?[eE]([-+]?)[0-9]{1,3}");

  public static Form of(String text) {
    if (Conversion.spellsMissing(text) || isNotANumber(text)) {
      return MARKER;
    }
    char first = text.charAt(0);
    if (isPadding(first) || isPadding(text.charAt(text.length() - 1))) {
      return ofPadded(text);
    }
    if (isDigit(first) || isMinus(first) || first == '.') {
      Form number = text.length() > Limits.NUMBER_LENGTH ? TEXT : ofNumber(text);
      return number == TEXT && isDigit(first) ? ofTime(text) : number;
    } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return BOOLEAN;
    }
    return DateSpellings.resembles(text) ? OTHER_DATE : TEXT;
  }

  /** Whether this is how programs write a number that they lack. */
  public static boolean isNotANumber(String text) {
    return NOT_A_NUMBER.contains(text);
  }

  /** The broad kind of value, whatever the rest of its column says. Markers have none. */
  public Type family() {
    return switch (this) {
      case MARKER -> Type.ANY;
      case BOOLEAN -> Type.BOOLEAN;
      case DATE, OTHER_DATE, TIME, TIMESTAMP, LOCAL_TIMESTAMP -> Type.TIMESTAMP;
      case TEXT -> Type.STRING;
      default -> Type.DECIMAL;
    };
  }

  /** Reports line their figures up with spaces. Around anything else, white space is data. */
  private static Form ofPadded(String text) {
    Form inner = of(Text.strip(text));
    return inner == MARKER || inner.family() == Type.DECIMAL ? inner : TEXT;
  }

  private static boolean isPadding(char c) {
    return c == ' ' || c == '\t' || c == '\u00A0';
  }

  private static Form ofNumber(String text) {
    int start = isMinus(text.charAt(0)) ? 1 : 0;
    int whole = endOfDigits(text, start);
    int digits = whole - start;
    boolean zero = digits > 0 && text.charAt(start) == '0';
    if (zero && digits > 1) {
      return TEXT;
    } else if (whole == text.length()) {
      return digits == 0 ? TEXT : zero && start == 1 ? NUMBER_OR_CODE : ofWhole(text, digits);
    }
    char mark = text.charAt(whole);
    int end = endOfDigits(text, whole + 1);
    if ((mark == '.' || mark == ',') && end == text.length() && end > whole + 1) {
      boolean couldGroup = end - whole - 1 == GROUP && digits > 0 && digits <= GROUP && !zero;
      if (mark == '.') {
        return couldGroup ? POINT_OR_GROUP : POINT_DECIMAL;
      }
      return couldGroup ? COMMA_OR_GROUP : COMMA_DECIMAL;
    }
    return mark == '-' || mark == ':' || mark == '/' ? TEXT : ofRareNumber(text);
  }

  private static Form ofWhole(String text, int digits) {
    return digits <= DIGITS_IN_LONG
            || new BigInteger(text.replace('−', '-')).bitLength() < Long.SIZE
        ? INTEGER
        : HUGE_INTEGER;
  }

  private static Form ofRareNumber(String text) {
    if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
      Matcher parts = SCIENTIFIC.matcher(text);
      if (!parts.matches()) {
        return TEXT;
      } else if (parts.group(2) == null) {
        return parts.group(3).isEmpty() ? NUMBER_OR_CODE : POINT_DECIMAL;
      }
      return text.contains(",") ? COMMA_DECIMAL : POINT_DECIMAL;
    } else if (NumberText.COMMA.parse(text) == null || text.endsWith(",")) {
      return TEXT;
    }
    boolean grouped = text.contains(".") || text.contains("\u00A0") || text.contains("\u202F");
    return text.contains(",") ? COMMA_DECIMAL : grouped ? GROUPS : TEXT;
  }

  private static Form ofTime(String text) {
    TemporalAccessor time = TimeText.parse(text);
    if (time == null) {
      return DateSpellings.resembles(text) ? OTHER_DATE : TEXT;
    } else if (time instanceof LocalDate) {
      return DATE;
    } else if (time instanceof LocalTime) {
      // Without seconds it may as well be a score, or minutes and seconds.
      return text.length() > "09:30".length() ? TIME : TEXT;
    }
    return time instanceof LocalDateTime ? LOCAL_TIMESTAMP : TIMESTAMP;
  }

  private static boolean isMinus(char c) {
    return c == '-' || c == '−';
  }
}
