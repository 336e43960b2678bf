package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Amount;
import io.refinery.engine.value.Text;

@Means(
    name = "currency",
    help = "A currency's ISO code.",
    valid = {"EUR", "usd"},
    invalid = {"EURO", "€"},
    hints = {"currency", "ccy"})
final class CurrencyCode implements Rule {
  @Override
  public boolean accepts(Cell cell) {
    return Amount.isCurrencyCode(Text.upper(cell.text()));
  }
}
