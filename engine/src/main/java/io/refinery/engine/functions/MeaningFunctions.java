package io.refinery.engine.functions;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.expression.Term;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.row.Slot;

@Functions(Functions.Kind.LOGIC)
final class MeaningFunctions {
  private MeaningFunctions() {}

  @Does(
      help = "Whether the value fits a meaning, built in or the flow's own. Null gives null.",
      gives = Type.BOOLEAN,
      examples = {
        "is_valid('zoe@example.org', 'email') → true",
        "is_valid('Atlantis', 'country') → false"
      })
  static Term isValid(Call call, Term value, String meaning) {
    Rule rule = call.scope().meaning(meaning, call.argument(1).place().span()).rule();
    Slot slot = value.column() == null ? null : new Slot(value.column().name());
    if (slot == null) {
      return value.map(Type.BOOLEAN, given -> rule.accepts(Cell.of(given)));
    }
    return Term.of(
        Type.BOOLEAN,
        row -> {
          Cell cell = Cell.of(row, slot);
          return cell == null ? null : rule.accepts(cell);
        });
  }
}
