package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;

@Means(
    name = "text",
    help = "Anything at all. It is the meaning of a column that shows no other.",
    valid = {"Acme", "42"},
    invalid = {})
final class AnyText implements Rule {
  @Override
  public boolean accepts(Cell cell) {
    return true;
  }

  @Override
  public boolean isSign(Cell valid) {
    return false;
  }
}
