package io.refinery.engine.steps.numbers;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Assignments;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Term;
import io.refinery.engine.expression.Vocabulary;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Conversion;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "formula",
    plain = "Works out a column from others.",
    words =
        "calculate, new column, add column, computed column, multiply, subtract, math, if then, expression",
    category = Category.NUMBERS,
    help =
        "Writes the value of an expression to a column, new or old. With several columns, each is worked out from the row as it was before the step.",
    examples = {
      @Example(
          step = "{op: formula, column: each, expression: total / qty}",
          input = {"{\"total\":7,\"qty\":2}", "{\"total\":7,\"qty\":0}"},
          output = "{\"total\":7,\"qty\":2,\"each\":3.5}",
          rejects = "division by zero"),
      @Example(
          step = "{op: formula, columns: [a, b], expression: $col / (a + b)}",
          input = "{\"a\":1,\"b\":3}",
          output = "{\"a\":0.25,\"b\":0.75}")
    })
record Formula(
    @Shown(value = "Column to write", hint = "A new name, or one that is there.")
        @Param(value = "The columns to write.", alias = "column")
        List<ColumnName> columns,
    @Shown(value = "Formula", hint = "Such as qty * price.")
        @Param("What to write. $col is the column that is being written.")
        Expression expression,
    @Shown(value = "Type of the result", use = Shown.Use.RARE)
        @Param("The type that the result is converted to, without rounding.")
        @Nullable Type type)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    return Assignments.of(
        scope,
        columns,
        column -> typed(expression.compile(scope, Vocabulary.writing(column.text()))));
  }

  private Term typed(Term term) {
    if (type == null) {
      return term;
    }
    return type == Type.STRING ? term.asText() : term.map(type, Conversion.to(type)::apply);
  }
}
