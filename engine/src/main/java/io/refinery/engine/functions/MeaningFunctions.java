package io.refinery.engine.functions;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.expression.Term;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Network;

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

  @Does(
      help = "Whether an IP address, of version 4 or 6, lies in a network.",
      gives = Type.BOOLEAN,
      examples = {
        "in_network('10.1.2.3', '10.0.0.0/8') → true",
        "in_network('2001:db8::1', '10.0.0.0/8') → false"
      })
  static Object inNetwork(String ip, Network network) {
    return network.holds(ip);
  }
}
