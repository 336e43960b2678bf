package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.NumberText;

@Means(
    name = "decimal_comma",
    help = "A number, with a comma before any fraction.",
    valid = {"1 245,21", "1.245,21", "-0,5", "3"},
    invalid = {"12.5", "12,5 kg"},
    rank = 2)
final class DecimalComma implements Rule {
  @Override
  public boolean accepts(Cell cell) {
    return NumberText.COMMA.parse(cell.text()) != null;
  }

  @Override
  public boolean isSign(Cell valid) {
    return valid.text().indexOf(',') >= 0 || NumberText.isBareNumber(valid.text());
  }
}
