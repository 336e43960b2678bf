package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.NumberText;
import java.math.BigDecimal;

@Means(
    name = "integer",
    help = "A whole number.",
    valid = {"42", "-7", "3.0"},
    invalid = {"3.7", "three", "1,000"},
    rank = 4)
final class WholeNumber implements Rule {

  @Override
  public boolean isRuledOutBy(Cell cell) {
    return cell.isCode();
  }

  @Override
  public boolean accepts(Cell cell) {
    BigDecimal number = DecimalNumber.of(cell);
    return number != null && number.stripTrailingZeros().scale() <= 0;
  }

  /** A leading plus makes a code, and a point a measurement. */
  @Override
  public boolean isSign(Cell valid) {
    return NumberText.isBareNumber(valid.text()) && valid.text().indexOf('.') < 0;
  }
}
