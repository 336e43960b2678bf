package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Amount;

@Means(
    name = "money",
    help = "An amount with the sign or code of a currency.",
    valid = {"$1,245.21", "1.245,21 €", "EUR 12", "-£3.50", "($4.00)"},
    invalid = {"12.50", "12 kg", "$"})
final class Money implements Rule {
  @Override
  public boolean accepts(Cell cell) {
    Amount amount = Amount.of(cell.text());
    return amount != null && amount.isMoney() && amount.isNumber();
  }
}
