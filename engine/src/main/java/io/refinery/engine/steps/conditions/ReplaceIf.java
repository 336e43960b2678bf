package io.refinery.engine.steps.conditions;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.expression.Assignments;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Term;
import io.refinery.engine.expression.Vocabulary;
import io.refinery.engine.row.Column;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Literal;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "replace_if",
    plain = "Changes the cells that meet a condition.",
    words = "if then, conditional, set value, case when, update",
    category = Category.CONDITIONS,
    help =
        "Replaces the cells for which a condition is true, and leaves the others untouched. Conditions see the row as it was before the step.",
    examples = {
      @Example(
          step = "{op: replace_if, columns: [low, high], when: $col < -90, value: null}",
          input = "{\"low\":-999,\"high\":21.50}",
          output = "{\"low\":null,\"high\":21.50}"),
      @Example(
          step = "{op: replace_if, column: weight, when: unit == 'g', expression: $col / 1000}",
          input = {"{\"weight\":250,\"unit\":\"g\"}", "{\"weight\":3,\"unit\":\"kg\"}"},
          output = {"{\"weight\":0.25,\"unit\":\"g\"}", "{\"weight\":3,\"unit\":\"kg\"}"})
    })
record ReplaceIf(
    @Shown("Columns") @Param(value = "The columns whose cells may be replaced.", alias = "column")
        List<ColumnName> columns,
    @Shown(value = "In rows where", builder = Shown.Builder.CONDITION)
        @Param("The condition. $col is the cell in question.")
        Expression when,
    @Shown(value = "New value", way = "With a value")
        @Param(
            value = "The value to put there. It takes the column's type if it can.",
            alias = "with")
        @Nullable Literal value,
    @Shown(value = "Formula", way = "With a formula")
        @Param("An expression for the new value, in place of value.")
        @Nullable Expression expression)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    return Assignments.of(scope, columns, name -> replacing(scope.column(name), scope));
  }

  private Term replacing(Column column, Scope scope) {
    Vocabulary vocabulary = Vocabulary.writing(column.name());
    Term condition = when.compile(scope, vocabulary).asCondition();
    Term replacement = replacement(column, scope, vocabulary);
    return Term.of(
        replacement.isNull() ? column.type() : column.type().or(replacement.type()),
        row -> {
          Object truth = condition.evaluate(row);
          if (truth instanceof Boolean met && met) {
            return replacement.evaluate(row);
          }
          return truth instanceof Failure ? truth : Assignments.UNCHANGED;
        });
  }

  private Term replacement(Column column, Scope scope, Vocabulary vocabulary) {
    if (value != null && expression == null) {
      Object typed = value.as(column.type());
      return Term.constant(typed instanceof Failure ? value.value() : typed);
    } else if (expression != null && value == null) {
      return expression.compile(scope, vocabulary);
    }
    throw scope.refusal(
        "expression", "replace_if takes either value or expression", "give one of them");
  }
}
