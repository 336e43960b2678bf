package io.refinery.engine.step;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.LinkedHashMap;
import java.util.Map;

/** The columns that users' own code says it gives. Each that a row has is brought to its type. */
public final class TypedOutputs implements RowAction {
  private record Declared(Slot slot, Conversion conversion, Output output) {}

  private final Map<String, Declared> columns = new LinkedHashMap<>();

  public TypedOutputs(Scope scope, Map<String, Type> types) {
    types.forEach(
        (name, type) -> {
          if (name.isEmpty() || declares(name)) {
            throw scope.refusal(
                "outputs",
                "each output needs a name of its own",
                "names must differ in more than case");
          }
          columns.put(
              Text.fold(name),
              new Declared(new Slot(name), Conversion.to(type), scope.write(name, type)));
        });
  }

  public boolean declares(String name) {
    return columns.containsKey(Text.fold(name));
  }

  @Override
  public Outcome apply(Row row) {
    for (Declared column : columns.values()) {
      Object value = column.slot.get(row);
      Type wanted = column.conversion.type();
      if (value != null && wanted != Type.ANY && Values.typeOf(value) != wanted) {
        Object typed =
            wanted == Type.STRING ? column.slot.text(row) : column.conversion.apply(value);
        if (column.output.set(row, typed) instanceof Outcome.Rejected rejected) {
          return rejected;
        }
      }
    }
    return Outcome.KEEP;
  }

  /** Gives each column the value that {@code on_error} names. */
  public void recover(Row row) {
    columns.values().forEach(column -> column.output.set(row, new Failure("")));
  }
}
