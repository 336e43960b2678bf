package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Finding;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.TextOrder;

@Means(
    name = "grouped_number",
    help = "A number that may have commas or spaces between thousands, and brackets for a minus.",
    valid = {"12,426", "1,245.21", "(4.50)", "3"},
    invalid = {"12,5", "1,200 kg"},
    rank = 2)
final class GroupedNumber implements Rule {
  @Override
  public boolean accepts(Cell cell) {
    return NumberText.POINT.parseSigned(cell.text()) != null;
  }

  @Override
  public boolean suits(Column column) {
    return !(column.finding() instanceof Finding.Ordered known && known.order() == TextOrder.COMMA);
  }

  @Override
  public boolean isRuledOutBy(Cell cell) {
    return cell.isCode();
  }
}
