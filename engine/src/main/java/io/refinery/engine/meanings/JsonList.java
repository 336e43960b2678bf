package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Json;
import java.util.List;

@Means(
    name = "list",
    help = "A list, or JSON text that holds one.",
    valid = {"[1, 2]", "[]"},
    invalid = {"[1, 2", "1, 2"})
final class JsonList implements Rule {
  @Override
  public boolean accepts(Cell cell) {
    return cell.value() instanceof List
        || (cell.text().stripLeading().startsWith("[") && Json.parse(cell.text()) instanceof List);
  }
}
