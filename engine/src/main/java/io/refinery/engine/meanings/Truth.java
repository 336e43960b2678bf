package io.refinery.engine.meanings;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Conversion;

@Means(
    name = "boolean",
    help = "True or false, yes or no, on or off, their first letters, or 1 or 0.",
    valid = {"TRUE", "no", "Y", "0"},
    invalid = {"maybe", "2"},
    rank = 7)
final class Truth implements Rule {
  private static final Conversion CONVERSION = Conversion.to(Type.BOOLEAN);

  @Override
  public boolean accepts(Cell cell) {
    return CONVERSION.apply(cell.value()) instanceof Boolean;
  }

  /** Digits may be counts, and a column of M and F is not mostly false. */
  @Override
  public boolean isSign(Cell valid) {
    return DecimalNumber.of(valid) == null && !valid.text().equalsIgnoreCase("f");
  }
}
