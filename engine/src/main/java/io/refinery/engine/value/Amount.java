package io.refinery.engine.value;

import java.util.Currency;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A number as people write one, taken apart: {@code ($1,200.50)}, {@code 5.00-}, {@code 12.0 oz}.
 *
 * @param number its digits and marks as they were written, with any minus in front
 * @param unit the currency before it or whatever follows it; empty for none
 */
public record Amount(String number, String unit) {
  private static final int LONGEST = 100;
  private static final Pattern CURRENCY_SIGN = Pattern.compile("[A-Z]{0,2}\\p{Sc}");
  private static final Pattern PARTS =
      Pattern.compile(
          """
          (?<open>\\()?\\h*+(?<lead>[-−+])?\\h*+(?<before>[A-Z]{0,2}\\p{Sc}|[A-Z]{3})?\\h*+
          (?<inner>\\()?(?<sign>[-−+])?
          (?<number>(?:[0-9]++(?:[.,'’\\h][0-9]++)*+|[.,][0-9]++)(?:[eE][-+][0-9]{1,3})?+)
          \\h*+(?<close>\\))?(?<trail>[-−])?\\h*+
          (?<after>[\\p{L}\\p{Sc}%‰°"][^()]*?)?(?<last>\\))?(?<end>[-−])?
          """,
          Pattern.COMMENTS);

  /** Loaded on first use, as most amounts have no code. */
  private static final class Known {
    static final Set<String> CODES =
        Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toUnmodifiableSet());
  }

  /** Null for text that is not one number with at most one unit and one sign. */
  public static @Nullable Amount of(String text) {
    Matcher parts =
        text.length() > LONGEST || !NumberText.hasDigit(text)
            ? null
            : PARTS.matcher(Text.strip(text));
    if (parts == null || !parts.matches()) {
      return null;
    }
    String before = parts.group("before");
    String after = parts.group("after");
    String unit = before != null ? before : after != null ? Text.strip(after) : "";
    long brackets = count(parts, "open", "inner");
    long trailing = count(parts, "trail", "end");
    if ((before != null && (after != null || !isCurrency(before)))
        || brackets != count(parts, "close", "last")
        || brackets + trailing + count(parts, "lead", "sign") > 1) {
      return null;
    }
    String sign = parts.group("lead") == null ? parts.group("sign") : parts.group("lead");
    // Accountants put what is owed in brackets, or a minus after it. A "12-pack" owes nothing.
    boolean owed = brackets + trailing > 0;
    boolean negative = owed || (sign != null && !sign.equals("+"));
    Amount amount = new Amount((negative ? "-" : "") + parts.group("number"), unit);
    return owed && !amount.isFigure() ? null : amount;
  }

  public static boolean isCurrencyCode(String code) {
    return code.length() == 3
        && Character.isUpperCase(code.charAt(2))
        && Known.CODES.contains(code);
  }

  private static boolean isCurrency(String unit) {
    return CURRENCY_SIGN.matcher(unit).matches() || isCurrencyCode(unit);
  }

  public boolean isMoney() {
    return isCurrency(unit);
  }

  /** Whether it is a bare number, money or a percentage, as opposed to a number and a word. */
  public boolean isFigure() {
    return unit.isEmpty() || unit.equals("%") || isMoney();
  }

  /** Whether some decimal mark makes a number of it. */
  public boolean isNumber() {
    return NumberText.POINT.parse(number) != null || NumberText.COMMA.parse(number) != null;
  }

  private static long count(Matcher parts, String... groups) {
    return Stream.of(groups).filter(group -> parts.group(group) != null).count();
  }
}
