package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;

@Means(
    name = "longitude",
    help = "Degrees east, from -180 to 180.",
    valid = {"13.405", "-180"},
    invalid = {"181", "east"},
    hints = {"lon", "lng", "long", "longitude"})
final class Longitude implements Rule {
  static final int LIMIT = 180;

  @Override
  public boolean accepts(Cell cell) {
    return DecimalNumber.isWithin(cell, LIMIT);
  }

  @Override
  public boolean isSign(Cell valid) {
    return false;
  }
}
