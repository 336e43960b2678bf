package io.refinery.engine.step;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.OrderKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns by which a step puts rows in order. */
public final class RowOrder {
  private final List<Part> parts = new ArrayList<>();

  private record Part(Slot slot, boolean descending, boolean mostlyNumbers) {}

  public RowOrder(Scope scope, String parameter, List<SortColumn> columns) {
    if (columns.isEmpty()) {
      throw scope.refusal(parameter, "no column is named", "name at least one");
    }
    for (SortColumn each : columns) {
      boolean descending = each.isDescending(scope.heading());
      ColumnName name = each.written();
      Column column = scope.column(descending ? name.renamed(name.text().substring(1)) : name);
      parts.add(new Part(new Slot(column.name()), descending, column.stray() != null));
    }
  }

  /** Bytes that sort as the rows do. */
  public byte[] bytes(Row row) {
    ByteSink key = new ByteSink(32);
    for (Part part : parts) {
      Object value = part.slot.get(row);
      OrderKey.write(part.mostlyNumbers ? asNumber(value) : value, part.descending, key);
    }
    return key.toArray();
  }

  /** One stray word makes a column text, but nobody means 10 to come before 9 for that. */
  public static @Nullable Object asNumber(@Nullable Object value) {
    Object number = Conversion.to(Type.DECIMAL).apply(value);
    return number instanceof Failure ? value : number;
  }
}
