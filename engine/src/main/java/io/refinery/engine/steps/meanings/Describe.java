package io.refinery.engine.steps.meanings;

import io.refinery.contracts.declaration.Param;
import io.refinery.engine.row.Column;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "describe",
    plain = "Says what a column's values mean.",
    words = "meaning, label, document, comment, semantic type",
    category = Category.COLUMNS,
    help =
        "Sets a column's meaning or description. Later steps go by the meaning, and both reach the"
            + " targets that can hold them. No value changes.",
    examples =
        @Example(
            step = "{op: describe, column: contact, meaning: email, description: Who to tell}",
            input = "{\"contact\":\"zoe@example.org\"}",
            output = "{\"contact\":\"zoe@example.org\"}"))
record Describe(
    @Param(value = "The columns.", alias = "column") List<ColumnName> columns,
    @Param("What their values are, such as email.") @Nullable String meaning,
    @Param("What they hold, for readers of the output.") @Nullable String description)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    if (meaning == null && description == null) {
      throw scope.refusal("op", "there is nothing to set", "give a meaning or a description");
    }
    for (Column column : scope.columns(columns)) {
      String forced = meaning == null ? null : scope.meaningOf(column, meaning).name();
      scope.produce(scope.rowSchema().with(column.describedAs(forced, description)));
    }
    return row -> Outcome.KEEP;
  }
}
