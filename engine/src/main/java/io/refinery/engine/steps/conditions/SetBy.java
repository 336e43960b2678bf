package io.refinery.engine.steps.conditions;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Literal;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.ValueTable;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;

@Step(
    op = "set_by",
    plain = "Sets a column from what another holds, such as the city from the postcode.",
    words = "fill by, depends on, map from column",
    category = Category.CONDITIONS,
    help =
        "Sets a column to the value that another column decides, by a table. Rows whose other"
            + " value is not listed stay as they are.",
    examples = {
      @Example(
          step = "{op: set_by, column: city, by: zip, values: {10115: Berlin}}",
          input = {"{\"zip\":10115,\"city\":\"Bonn\"}", "{\"zip\":53111,\"city\":\"Bonn\"}"},
          output = {"{\"zip\":10115,\"city\":\"Berlin\"}", "{\"zip\":53111,\"city\":\"Bonn\"}"}),
      @Example(
          step = "{op: set_by, column: size, by: sku, values: {A: 12}, only_missing: true}",
          input = {"{\"sku\":\"A\",\"size\":null}", "{\"sku\":\"A\",\"size\":16}"},
          output = {"{\"sku\":\"A\",\"size\":12}", "{\"sku\":\"A\",\"size\":16}"})
    })
record SetBy(
    @Shown("Column to set") @Param("The column to set.") ColumnName column,
    @Shown("Going by") @Param("The column that decides it.") ColumnName by,
    @Shown("Its values, and what to set")
        @Param("Values of that column, each with the value to set.")
        Node.Mapping values,
    @Shown("Only where it is missing")
        @Param(value = "Whether only a missing value is set.", otherwise = "false")
        boolean onlyMissing)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    Column target = scope.column(column);
    Slot deciding = scope.read(by);
    ValueTable<Object> table = new ValueTable<>(false);
    Type type = target.type();
    for (Node.Mapping.Entry entry : values.entries()) {
      Literal literal = new Literal(entry.value());
      Object typed = literal.as(target.type());
      Object value = typed instanceof Failure ? literal.value() : typed;
      if (value == null) {
        throw new Refusal(entry.key().span(), "this has no value to set", "give one, or remove it");
      }
      table.add(entry.key().text(), value);
      type = type.or(Values.typeOf(value));
    }
    Slot current = new Slot(target.name());
    Output output = scope.write(target.name(), type);
    return row -> {
      Object decided = table.find(deciding, row);
      Object held = decided == null ? null : current.get(row);
      return decided == null || decided.equals(held) || (onlyMissing && held != null)
          ? Outcome.KEEP
          : output.set(row, decided);
    };
  }
}
