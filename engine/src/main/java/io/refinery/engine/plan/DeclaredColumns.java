package io.refinery.engine.plan;

import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.DeclaredColumn;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.batch.Vector;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Findings;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.TextOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Holds a source's records to its {@code columns}, as a step before the first. */
record DeclaredColumns(Source source) implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    List<RowAction> checks = new ArrayList<>();
    source.options().columns().forEach((name, said) -> declare(name, said, scope, checks));
    return scope.footprints().join(checks);
  }

  private void declare(String name, DeclaredColumn said, Scope scope, List<RowAction> checks) {
    scope.open(new ColumnName(name, source.node().nearest("columns", name).span()));
    Column known =
        Objects.requireNonNullElseGet(
            scope.rowSchema().find(name),
            () ->
                scope.rowSchema().extent() == RowSchema.Extent.NAMED
                    ? scope.column(
                        new ColumnName(name, source.node().nearest("columns", name).span()))
                    : new Column(name, Type.ANY));
    scope.uses().declare(name);
    Span where = source.node().nearest("columns", name, "meaning").span();
    String meaning = said.meaning() == null ? null : scope.meaning(said.meaning(), where).name();
    scope.produce(scope.rowSchema().with(known.describedAs(meaning, said.description())));
    Type type = said.type();
    scope.footprints().inputs().add(known.name());
    if (type != null) {
      checks.add(scope.part(known.name(), () -> check(known.name(), type, scope)));
    }
  }

  private static RowAction check(String name, Type type, Scope scope) {
    Conversion conversion = Conversion.to(type);
    Slot input = new Slot(name);
    Output output = scope.write(name, type);
    Findings.declare(scope, name, type);
    RowAction onRows =
        row -> {
          Object value = input.get(row);
          Object given = conversion.type() == Type.STRING ? input.text(row) : value;
          Object converted = conversion.apply(given, TextOrder.EVIDENT);
          // A value that already fits stays untouched, and so keeps its spelling.
          return Objects.equals(converted, value) ? Outcome.KEEP : output.set(row, converted);
        };
    return RowAction.withBatches(
        onRows,
        batch -> {
          Vector values = batch.values(input);
          return values != null && values.type() == type;
        });
  }
}
