package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Json;
import java.util.Map;

@Means(
    name = "object",
    help = "An object, or JSON text that holds one.",
    valid = {"{\"a\": 1}"},
    invalid = {"{a: 1}", "[1]"})
final class JsonObject implements Rule {
  @Override
  public boolean accepts(Cell cell) {
    return cell.value() instanceof Map
        || (cell.text().stripLeading().startsWith("{") && Json.parse(cell.text()) instanceof Map);
  }
}
