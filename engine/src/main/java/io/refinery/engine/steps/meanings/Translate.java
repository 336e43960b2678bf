package io.refinery.engine.steps.meanings;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Labels;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "translate",
    plain = "Replaces codes with their labels.",
    words = "labels, decode, code list",
    category = Category.MEANINGS,
    help =
        "Replaces values with their labels in a meaning of your own. With a meaning that is a list,"
            + " they get the listed spelling.",
    examples =
        @Example(
            top = "meanings: {size: {mapping: {S: small, L: large}, ignore_case: true}}",
            step = "{op: translate, column: size, meaning: size}",
            input = {"{\"size\":\"s\"}", "{\"size\":\"XXL\"}"},
            output = "{\"size\":\"small\"}",
            rejects = "\"XXL\" does not fit the meaning size"))
record Translate(
    @Param(value = "The columns to translate.", alias = "column") List<ColumnName> columns,
    @Param("The meaning. The default is the one set on the column.") @Nullable String meaning)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    return scope.each(columns, column -> translate(column, scope));
  }

  private RowAction translate(Column column, Scope scope) {
    Meaning wanted = scope.meaningOf(column, meaning);
    if (!(wanted.rule() instanceof Labels labels)) {
      throw scope.refusal(
          "meaning",
          "the meaning \"" + wanted.name() + "\" has no labels",
          "define one with values or a mapping, under the flow's meanings");
    }
    scope.produce(scope.rowSchema().with(column.withoutMeaning()));
    Slot input = new Slot(column.name());
    Output output = scope.write(column.name(), Type.STRING);
    return row -> {
      Cell cell = Cell.of(row, input);
      if (cell == null) {
        return Outcome.KEEP;
      }
      String label = labels.labelOf(cell);
      return output.set(row, label == null ? wanted.unfit(cell.value()) : label);
    };
  }
}
