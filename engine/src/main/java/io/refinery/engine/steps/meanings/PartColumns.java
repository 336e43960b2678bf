package io.refinery.engine.steps.meanings;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Takes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column that is split into named parts, each in a new column. The column itself stays. */
record PartColumns(
    @Shown("Column") @Param("The column to split.") ColumnName column,
    @Shown(value = "Start the new names with", use = Shown.Use.RARE)
        @Param("What the new names start with. The default is the column's name and _.")
        @Nullable String prefix) {

  record Part(String name, Type type) {
    static Part text(String name) {
      return new Part(name, Type.STRING);
    }
  }

  String nameOf(String part) {
    return (prefix == null ? column.text() + "_" : prefix) + part;
  }

  /** The function gives a list with a value for each part, or a failure. */
  RowAction split(Scope scope, List<Part> parts, Scope.CellFunction<String> function) {
    Column input = Takes.TEXT.column(scope, column);
    List<ColumnName> names = parts.stream().map(part -> column.renamed(nameOf(part.name))).toList();
    NewColumns outputs = new NewColumns(scope, names, Type.ANY, List.of(input));
    parts.forEach(part -> scope.write(nameOf(part.name), part.type));
    Slot slot = new Slot(input.name());
    return row -> outputs.setEach(row, Takes.TEXT.apply(slot, row, function));
  }
}
