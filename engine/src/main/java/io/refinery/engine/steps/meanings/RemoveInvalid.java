package io.refinery.engine.steps.meanings;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "remove_invalid",
    plain = "Removes values that are not what they should be, such as bad e-mail addresses.",
    words = "bad values, wrong values, clean, errors",
    category = Category.MISSING,
    help = "Filters out rows with a value that does not fit a meaning. Null is not invalid.",
    examples = {
      @Example(
          step = "{op: remove_invalid, column: email, meaning: email}",
          input = {"{\"email\":\"zoe@example.org\"}", "{\"email\":\"none\"}", "{\"email\":null}"},
          output = {"{\"email\":\"zoe@example.org\"}", "{\"email\":null}"}),
      @Example(
          step = "{op: remove_invalid, column: ip, meaning: ip_address, invalid: clear}",
          input = "{\"id\":1,\"ip\":\"192.0.2.256\"}",
          output = "{\"id\":1,\"ip\":null}"),
      @Example(
          step = "{op: remove_invalid, column: to, meaning: country, invalid: reject}",
          input = "{\"to\":\"Atlantis\"}",
          output = {},
          rejects = "\"Atlantis\" does not fit the meaning country")
    })
record RemoveInvalid(
    @Shown("Columns") @Param(value = "The columns to check.", alias = "column")
        List<ColumnName> columns,
    @Shown("They should be") @Param("The meaning. The default is the one set on the column.")
        @Nullable String meaning,
    @Shown(
            value = "For any other",
            choices = {"drop=Remove the row", "clear=Empty the cell", "reject=Reject the row"})
        @Param(
            value = "Whether the row is dropped or rejected, or only its cell cleared.",
            otherwise = "drop")
        Invalid invalid)
    implements Operation {

  enum Invalid {
    DROP,
    CLEAR,
    REJECT
  }

  @Override
  public RowAction compile(Scope scope) {
    if (invalid == Invalid.DROP) {
      scope.mark(Footprint.Trait.FILTERS);
    }
    return scope.each(columns, column -> check(column, scope));
  }

  private RowAction check(Column column, Scope scope) {
    Meaning wanted = scope.meaningOf(column, meaning);
    Slot input = new Slot(column.name());
    Output output =
        invalid == Invalid.CLEAR ? scope.write(column.name(), column.type()) : scope.guard(column);
    return row -> {
      if (wanted.validity(Cell.of(row, input)) != Meaning.Validity.INVALID) {
        return Outcome.KEEP;
      }
      return switch (invalid) {
        case DROP -> Outcome.DROP;
        case CLEAR -> output.set(row, null);
        case REJECT -> output.set(row, wanted.unfit(input.get(row)));
      };
    };
  }
}
