package io.refinery.connectors.table;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The columns that rows turn out to have, with types where their schema gives none. */
final class ColumnSurvey {
  /** The decimal places of a column that is made before all its values are known. */
  private static final int OPEN_SCALE = 30;

  private final RowSchema rowSchema;
  private final boolean seesAllRows;
  private final List<Seen> columns = new ArrayList<>();
  private final Map<String, Seen> strangers = new HashMap<>();
  private final PerShape<List<Seen>> byPosition =
      new PerShape<>(shape -> shape.names().stream().map(this::seen).toList());

  /** A schema that knows only some columns lists those first, so the first row gives the order. */
  private Shape order = Shape.EMPTY;

  ColumnSurvey(RowSchema rowSchema, boolean seesAllRows) {
    this.rowSchema = rowSchema;
    this.seesAllRows = seesAllRows;
    rowSchema.columns().forEach(column -> columns.add(new Seen(column)));
  }

  void add(Row row) {
    if (order == Shape.EMPTY && !rowSchema.isClosed()) {
      order = row.shape();
    }
    List<Seen> seen = byPosition.of(row.shape());
    for (int position = 0; position < seen.size(); position++) {
      Type declared = seen.get(position).column.type();
      if (declared == Type.ANY || declared == Type.DECIMAL) {
        seen.get(position).add(row.get(position));
      }
    }
  }

  /** A column of unknown type that has held only nulls is text, or else left for later rows. */
  List<NewColumn> columns(Predicate<String> neededNow) {
    return columns.stream()
        .filter(seen -> seesAllRows || seen.isTyped() || neededNow.test(seen.column.name()))
        .sorted(Comparator.comparingInt(this::placeOf))
        .map(
            seen ->
                new NewColumn(
                    seen.column.name(),
                    seen.type(),
                    seesAllRows && seen.found != null
                        ? seen.scale
                        : Math.max(seen.scale, OPEN_SCALE),
                    seen.column.description()))
        .toList();
  }

  private int placeOf(Seen seen) {
    int position = order.find(seen.column.name());
    return position == Shape.ABSENT ? Integer.MAX_VALUE : position;
  }

  private Seen seen(String name) {
    int position = rowSchema.shape().find(name);
    if (position != Shape.ABSENT) {
      return columns.get(position);
    }
    Seen seen = strangers.get(Text.fold(name));
    if (seen == null) {
      seen = new Seen(new Column(name, Type.ANY));
      if (strangers.size() < Limits.TABLE_COLUMNS) {
        strangers.put(Text.fold(name), seen);
        columns.add(seen);
      }
    }
    return seen;
  }

  private static final class Seen {
    private final Column column;
    private @Nullable Type found;
    private boolean nested;
    private int scale;

    Seen(Column column) {
      this.column = column;
    }

    void add(@Nullable Object value) {
      if (value != null) {
        Type type = Values.typeOf(value);
        found = found == null ? type : found.or(type);
        nested |= type == Type.LIST || type == Type.OBJECT;
        scale = value instanceof BigDecimal number ? Math.max(scale, number.scale()) : scale;
      }
    }

    boolean isTyped() {
      return column.type() != Type.ANY || found != null;
    }

    Type type() {
      if (column.type() != Type.ANY || found == null) {
        return column.type();
      }
      return nested ? Type.OBJECT : found;
    }
  }
}
