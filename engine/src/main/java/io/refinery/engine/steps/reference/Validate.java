package io.refinery.engine.steps.reference;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node.Scalar;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.batch.Vector;
import io.refinery.engine.dataset.KeyIndex;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Findings;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "validate",
    plain = "Checks that values are in a list.",
    words = "allowed values, check against, reference, whitelist, exists in",
    category = Category.REFERENCE,
    help = "Checks that values are in a dataset. 42, 42.0 and \"42\" are the same key.",
    examples = {
      @Example(
          step = "{op: validate, column: product, dataset: products, ignore_case: true}",
          dataset = "{\"product\":\"Bolt M4\"}",
          input = {"{\"product\":\"bolt m4\"}", "{\"product\":\"Rivet X\"}"},
          output = "{\"product\":\"bolt m4\"}",
          rejects = "\"Rivet X\" is not in products"),
      @Example(
          step = "{op: validate, column: dest, dataset: airports, key: faa, invalid: flag}",
          dataset = "{\"faa\":\"JFK\"}",
          input = {"{\"dest\":\"JFK\"}", "{\"dest\":null}"},
          output = {"{\"dest\":\"JFK\",\"valid\":true}", "{\"dest\":null,\"valid\":false}"})
    })
record Validate(
    @Shown("Columns") @Param(value = "The columns to check.", alias = "column")
        List<ColumnName> columns,
    @Shown("Dataset") @Param("The dataset that holds the valid values.") Scalar dataset,
    @Shown(value = "The dataset's column", hint = "Leave it empty if it has the same name.")
        @Param("The dataset's column. The default is the one of the same name.")
        @Nullable ColumnName key,
    @Shown("Ignore case")
        @Param(value = "Whether case is ignored. Accents still count.", otherwise = "false")
        boolean ignoreCase,
    @Shown(
            value = "For any other value",
            choices = {"reject=Reject the row", "drop=Remove the row", "flag=Mark the row"})
        @Param(
            value = "What becomes of a row with a value that is not there.",
            otherwise = "reject")
        Invalid invalid,
    @Shown(value = "Mark it in the column", when = "invalid=flag")
        @Param("With invalid: flag, the column that says whether the row is valid. Default: valid.")
        @Nullable ColumnName flag,
    @Shown("A missing value is fine") @Param(value = "Whether null is valid.", otherwise = "false")
        boolean allowNull)
    implements Operation {

  enum Invalid {
    REJECT,
    DROP,
    FLAG
  }

  @Override
  public RowAction compile(Scope scope) {
    if (flag != null && invalid != Invalid.FLAG) {
      throw scope.refusal("flag", "no row is flagged", "add invalid: flag");
    }
    if (invalid == Invalid.DROP) {
      scope.mark(Footprint.Trait.FILTERS);
    }
    RowAction check = scope.each(columns, column -> check(column, scope));
    if (invalid != Invalid.FLAG) {
      return check;
    }
    Output valid = scope.write(flag == null ? "valid" : flag.text(), Type.BOOLEAN);
    return row -> valid.set(row, check.apply(row) == Outcome.KEEP);
  }

  private RowAction check(Column column, Scope scope) {
    KeyIndex index = scope.index(dataset, key == null ? column.name() : key.text(), ignoreCase);
    Findings.requireKey(column, scope.spanOf("dataset"));
    Slot input = new Slot(column.name());
    Output output = invalid == Invalid.REJECT ? scope.guard(column) : null;
    String fault = "is not in " + dataset.text();
    RowAction onRows =
        row -> {
          Object value = input.get(row);
          String text = input.text(row);
          if ((value == null || text == null) ? allowNull : index.contains(value, text)) {
            return Outcome.KEEP;
          }
          return output == null ? Outcome.DROP : output.set(row, Failure.of(value, fault));
        };
    return RowAction.withBatches(onRows, batch -> check(batch, input, index));
  }

  private boolean check(RowBatch batch, Slot input, KeyIndex index) {
    Vector values = batch.values(input);
    Vector spelt = batch.uninferred(input);
    if (values == null || spelt == null) {
      return false;
    }
    boolean[] found = index.contains(batch, values, spelt);
    for (int row = 0; row < found.length; row++) {
      if (!found[row] && batch.isLive(row) && !(allowNull && values.isNull(row))) {
        if (invalid == Invalid.DROP) {
          batch.filter(row);
        } else {
          batch.setAside(row);
        }
      }
    }
    return true;
  }
}
