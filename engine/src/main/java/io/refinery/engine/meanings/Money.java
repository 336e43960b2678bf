package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.NumberText;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

@Means(
    name = "money",
    help = "An amount with the sign or code of a currency.",
    valid = {"$1,245.21", "1.245,21 €", "EUR 12", "-£3.50", "($4.00)"},
    invalid = {"12.50", "12 kg", "$"})
public final class Money implements Rule {
  private static final String CURRENCY = "[A-Z]{0,2}\\p{Sc}|[A-Z]{3}";
  private static final String AMOUNT = "[-−+]?[0-9.,][0-9.,'’\\h]{0,40}?";
  private static final Pattern BEFORE =
      Pattern.compile("(?<sign>[-−]?)(?<currency>" + CURRENCY + ")\\h?(?<amount>" + AMOUNT + ")");
  private static final Pattern AFTER =
      Pattern.compile("(?<sign>)(?<amount>" + AMOUNT + ")\\h?(?<currency>" + CURRENCY + ")");

  /** An amount as it was written, with its minus in front, and its currency's sign or code. */
  public record Parts(String amount, String currency) {}

  public static @Nullable Parts split(String text) {
    // Accountants put what is owed in brackets.
    boolean owed = text.startsWith("(") && text.endsWith(")");
    String bare = owed ? text.substring(1, text.length() - 1) : text;
    Matcher match = BEFORE.matcher(bare);
    if (!match.matches() && !match.usePattern(AFTER).matches()) {
      return null;
    }
    String currency = match.group("currency");
    return currency.matches("[A-Z]{3}") && !CurrencyCode.isKnown(currency)
        ? null
        : new Parts((owed ? "-" : "") + match.group("sign") + match.group("amount"), currency);
  }

  @Override
  public boolean accepts(Cell cell) {
    Parts parts = split(cell.text());
    return parts != null
        && (NumberText.POINT.parse(parts.amount) != null
            || NumberText.COMMA.parse(parts.amount) != null);
  }
}
