package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

@Means(
    name = "decimal",
    help = "A number, with a point before any fraction.",
    valid = {"12.50", "42", "1e-3"},
    invalid = {"12,5", "12.5 kg"},
    rank = 3)
final class DecimalNumber implements Rule {
  static @Nullable BigDecimal of(Cell cell) {
    Object value = cell.value();
    return value instanceof Number || value instanceof String
        ? NumberText.PLAIN.parse(Values.text(value))
        : null;
  }

  static boolean isWithin(Cell cell, int limit) {
    BigDecimal number = of(cell);
    return number != null && number.abs().compareTo(BigDecimal.valueOf(limit)) <= 0;
  }

  @Override
  public boolean isRuledOutBy(Cell cell) {
    return cell.isCode();
  }

  @Override
  public boolean accepts(Cell cell) {
    return of(cell) != null;
  }

  @Override
  public boolean isSign(Cell valid) {
    return valid.value() instanceof Number || NumberText.isBareNumber(valid.text());
  }
}
