package io.refinery.engine.value;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What text stands for when it is put in order. JSON has no dates, and one stray word makes a
 * column text, but nobody means 10 to come before 9 for that.
 */
public enum TextOrder {
  /** Words and codes, which go by code point. */
  LETTERS,
  /** Text by the user's word, so digits are a code. Times and addresses are still themselves. */
  DECLARED,
  /** Nothing is known of the column, so each text is what it plainly spells. */
  EVIDENT,
  /** Mostly numbers, times or addresses, where a number's fraction follows a point. */
  POINT,
  /** As {@link #POINT}, with decimal commas. */
  COMMA,
  /** Mostly dates in one format, in which no day follows its month's number. */
  DAY_FIRST,
  /** Mostly dates in one format such as {@code 01/31/2026}. */
  MONTH_FIRST;

  private static final int LONGEST = 64;
  private static final int HALF_A_DAY = 12;
  private static final Pattern CLOCK =
      Pattern.compile("([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9]))?\\h?(?:([AaPp])\\.?[Mm]\\.?)?");
  private static final String DAY = "(?:[0-2]?[0-9]|3[01])";
  private static final String YEAR = "(?:1[7-9]|2[01])[0-9]{2}";
  private static final String MONTH =
      "(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|t?ember|ober)?\\.?";
  private static final Set<String> MONTHS_AND_DAYS =
      Set.of(
          "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun"
              .split(" ", -1));
  private static final Pattern OTHER_DATE =
      Pattern.compile(
          """
          (?:[a-z]{3,9},?\\h)?
          (?: DAY([-/.])DAY\\1YEAR | DAY/DAY/[0-9]{2} | [0-3][0-9]([-.])[0-3][0-9]\\2[0-9]{2}
            | YEAR([-/.])DAY\\3DAY | (?:0?[1-9]|1[0-2])/YEAR
            | (?:DAY(?:st|nd|rd|th|\\.)?[-/\\h]?)?MONTH,?[-/\\h]?(?:YEAR|[0-9]{2})
            | MONTH\\h+DAY(?:st|nd|rd|th)?,?\\h(?:YEAR|(?=[0-9]{2}:)[0-9:]+) )
          (?:[T,\\h]+[0-9]{1,2}:.*|\\h[a-z]{2,5}\\hYEAR)?
          """
              .replace("DAY", DAY)
              .replace("YEAR", YEAR)
              .replace("MONTH", MONTH),
          Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

  /** The largest part comes first and each has its full width, so the letters give the order. */
  private static final Pattern SORTS_AS_WRITTEN =
      Pattern.compile("[0-9]{4}([-/.][0-9]{2}){2}([T ][0-9]{2}(:[0-9]{2})+([.,][0-9]+)?)?");

  /**
   * A value's place in the order: itself, or the number, time or address that its text spells. It
   * is null for a text that stands for a missing value, and a {@link Failure} for one that spells a
   * number or a date in a way that only a conversion can settle.
   */
  public @Nullable Object read(@Nullable Object value) {
    if (this == LETTERS || !(value instanceof String given) || given.length() > LONGEST) {
      return value;
    }
    String text = Text.strip(given);
    if ((this == POINT || this == COMMA || isOfDates()) && Conversion.spellsMissing(text)) {
      return null;
    } else if (isWord(text)) {
      return given;
    } else if (NumberText.isBareNumber(text) && this != COMMA) {
      return this == DECLARED ? given : new BigDecimal(text);
    }
    Object spelt = Dates.read(text);
    if (spelt == null && isOfDates() && date(text) instanceof LocalDate date) {
      return date;
    }
    spelt = spelt == null ? timeOfDay(text) : spelt;
    spelt = spelt == null ? Addresses.read(text) : spelt;
    if (spelt != null || this == DECLARED) {
      return spelt == null ? given : spelt;
    } else if (OTHER_DATE.matcher(text).matches()) {
      return SORTS_AS_WRITTEN.matcher(text).matches()
          ? given
          : Failure.of(given, "is a date as text, which has no order; convert it with a format");
    }
    Amount amount = Amount.of(text);
    return amount != null && amount.isFigure() && amount.isNumber() ? number(amount, given) : given;
  }

  public boolean isOfDates() {
    return this == DAY_FIRST || this == MONTH_FIRST;
  }

  /**
   * For whatever takes a date: the one that a text such as {@code 31/01/2026} spells, or a {@link
   * Failure} if neither it nor its column tells day from month. Other values stay as they are, but
   * for those that mean missing among dates.
   */
  public @Nullable Object date(@Nullable Object value) {
    return isOfDates() && value instanceof String text && Conversion.spellsMissing(text)
        ? null
        : DateSpellings.read(value, this);
  }

  private Object number(Amount amount, String given) {
    String digits = amount.number();
    BigDecimal point = NumberText.POINT.parse(digits);
    BigDecimal comma = NumberText.COMMA.parse(digits);
    if (point == null || comma == null) {
      return point != null ? point : comma != null ? comma : given;
    } else if (this != EVIDENT || digits.indexOf(',') < 0) {
      return this == COMMA ? comma : point;
    }
    return Failure.of(
        given, "could be %s or %s; convert it with a decimal_mark".formatted(point, comma));
  }

  private static @Nullable LocalTime timeOfDay(String text) {
    Matcher clock = CLOCK.matcher(text);
    if (!clock.matches()) {
      return null;
    }
    int hour = Integer.parseInt(clock.group(1));
    if (clock.group(4) != null && hour <= HALF_A_DAY) {
      hour = hour % HALF_A_DAY + (clock.group(4).equalsIgnoreCase("p") ? HALF_A_DAY : 0);
    }
    int second = clock.group(3) == null ? 0 : Integer.parseInt(clock.group(3));
    return hour < 2 * HALF_A_DAY
        ? LocalTime.of(hour, Integer.parseInt(clock.group(2)), second)
        : null;
  }

  /** A quick test that spares most names and codes the patterns. */
  private static boolean isWord(String text) {
    if (!NumberText.hasDigit(text)) {
      return true;
    } else if (!Character.isLetter(text.charAt(0)) || text.length() < 3 || text.indexOf(':') >= 0) {
      return false;
    }
    String start = text.substring(0, 3);
    return !MONTHS_AND_DAYS.contains(Text.lower(start))
        && !Amount.isCurrencyCode(start)
        && Character.getType(start.charAt(1)) != Character.CURRENCY_SYMBOL
        && Character.getType(start.charAt(2)) != Character.CURRENCY_SYMBOL;
  }
}
