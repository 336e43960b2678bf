package io.refinery.engine.steps.conditions;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Literal;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.step.ValueTable;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Step(
    op = "standardize",
    plain = "Merges different spellings of the same thing.",
    words = "standardise, cluster, typos, misspellings, fuzzy, recode, map values, similar values",
    category = Category.CONDITIONS,
    help =
        "Replaces whole values by a table. Each cell is looked up once, so one replacement never"
            + " leads to another. Null stays null.",
    suggestedFor = {"text", "boolean", "country", "us_state", "currency"},
    examples = {
      @Example(
          step =
              "{op: standardize, column: city, values: {NYC: New York, n.y.: New York}, ignore_case: true}",
          input = {"{\"city\":\"nyc\"}", "{\"city\":\"Boston\"}"},
          output = {"{\"city\":\"New York\"}", "{\"city\":\"Boston\"}"}),
      @Example(
          step = "{op: standardize, column: code, values: {1: open, 2: closed}, others: unknown}",
          input = {"{\"code\":1.0}", "{\"code\":9}", "{\"code\":null}"},
          output = {"{\"code\":\"open\"}", "{\"code\":\"unknown\"}", "{\"code\":null}"})
    })
record Standardize(
    @Inline Cells cells,
    @Shown("Old and new values") @Param("Old values, each with its new one.") Node.Mapping values,
    @Shown("Ignore case")
        @Param(value = "Whether old values match in any case.", otherwise = "false")
        boolean ignoreCase,
    @Shown(value = "All other values become", use = Shown.Use.RARE)
        @Param("The new value for all that are not listed. Without it, they stay.")
        @Nullable Literal others)
    implements Operation {
  private record Replacement(@Nullable Object value) {}

  @Override
  public RowAction compile(Scope scope) {
    return cells.each(scope, Takes.ANYTHING, column -> standardize(column, scope));
  }

  private RowAction standardize(Column column, Scope scope) {
    ValueTable<Replacement> table = new ValueTable<>(ignoreCase);
    Replacement rest = others == null ? null : replacement(others, column);
    List<Replacement> all = new ArrayList<>(rest == null ? List.of() : List.of(rest));
    for (Node.Mapping.Entry entry : values.entries()) {
      Replacement replacement = replacement(new Literal(entry.value()), column);
      Replacement earlier = table.add(entry.key().text(), replacement);
      if (earlier != null && !earlier.equals(replacement)) {
        throw new Refusal(
            entry.key().span(),
            "with ignore_case, this value already has another replacement",
            "remove one of the two");
      }
      all.add(replacement);
    }
    Stream<Type> written =
        all.stream().map(Replacement::value).filter(Objects::nonNull).map(Values::typeOf);
    Type type =
        rest == null
            ? written.reduce(column.type(), Type::or)
            : written.reduce(Type::or).orElse(column.type());
    Slot input = new Slot(column.name());
    Output output = scope.write(column.name(), type);
    return row -> {
      Replacement found = table.find(input, row);
      Replacement chosen = found == null && input.get(row) != null ? rest : found;
      return chosen == null ? Outcome.KEEP : output.set(row, chosen.value());
    };
  }

  /** It takes the column's type if it can, but quoted text such as "007" never turns number. */
  private static Replacement replacement(Literal literal, Column column) {
    Object typed = literal.as(column.type());
    boolean fits =
        !(typed instanceof Failure)
            && !(typed instanceof Number && literal.value() instanceof String);
    return new Replacement(fits ? typed : literal.value());
  }
}
