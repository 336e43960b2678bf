package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Text;
import org.jspecify.annotations.Nullable;

@Means(
    name = "percentage",
    help = "A number followed by a per cent sign.",
    valid = {"12.5%", "12,5 %", "-3%"},
    invalid = {"12.5", "%", "high %"})
public final class Percentage implements Rule {
  /** What stands before the sign, or null if there is no sign. */
  public static @Nullable String number(String text) {
    return text.endsWith("%") ? Text.stripEnd(text.substring(0, text.length() - 1)) : null;
  }

  @Override
  public boolean accepts(Cell cell) {
    String number = number(cell.text());
    return number != null
        && (NumberText.POINT.parse(number) != null || NumberText.COMMA.parse(number) != null);
  }
}
