package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Text;
import java.util.Currency;
import java.util.Set;
import java.util.stream.Collectors;

@Means(
    name = "currency",
    help = "A currency's ISO code.",
    valid = {"EUR", "usd"},
    invalid = {"EURO", "€"},
    hints = {"currency", "ccy"})
final class CurrencyCode implements Rule {
  private static final Set<String> CODES =
      Currency.getAvailableCurrencies().stream()
          .map(Currency::getCurrencyCode)
          .collect(Collectors.toUnmodifiableSet());

  static boolean isKnown(String code) {
    return CODES.contains(code);
  }

  @Override
  public boolean accepts(Cell cell) {
    return isKnown(Text.upper(cell.text()));
  }
}
