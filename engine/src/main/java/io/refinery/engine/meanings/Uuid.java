package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import java.util.regex.Pattern;

@Means(
    name = "uuid",
    help = "A UUID in its usual five groups.",
    valid = {"123e4567-e89b-12d3-a456-426614174000"},
    invalid = {"123e4567", "123e4567-e89b-12d3-a456-42661417400g"})
final class Uuid implements Rule {
  private static final Pattern FORM =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  @Override
  public boolean accepts(Cell cell) {
    return FORM.matcher(cell.text()).matches();
  }
}
