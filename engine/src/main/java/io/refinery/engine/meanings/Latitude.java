package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;

@Means(
    name = "latitude",
    help = "Degrees north, from -90 to 90.",
    valid = {"52.52", "-90"},
    invalid = {"91", "north"},
    hints = {"lat", "latitude"})
final class Latitude implements Rule {
  static final int LIMIT = 90;

  @Override
  public boolean accepts(Cell cell) {
    return DecimalNumber.isWithin(cell, LIMIT);
  }

  @Override
  public boolean isSign(Cell valid) {
    return false;
  }
}
