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
    rank = 1)
final class DecimalComma implements Rule {

  @Override
  public boolean isRuledOutBy(Cell cell) {
    return cell.isCode();
  }

  @Override
  public boolean accepts(Cell cell) {
    return NumberText.COMMA.parseSigned(cell.text()) != null;
  }

  @Override
  public boolean isSign(Cell valid) {
    return valid.text().indexOf(',') >= 0
        || valid.text().indexOf('.') != valid.text().lastIndexOf('.')
        || NumberText.isBareNumber(valid.text());
  }
}
