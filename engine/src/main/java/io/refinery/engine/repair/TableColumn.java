package io.refinery.engine.repair;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column's cells, with each different value numbered so that columns compare quickly. */
final class TableColumn {
  static final int NULL = -1;

  private final Column column;
  private final int[] codes;
  private final List<Cell> values = new ArrayList<>();
  private final Map<String, Integer> codesByText = new HashMap<>();
  private final int[] counts;

  /** The rows of each value in turn, and where those of each start. */
  private final int[] rowsByValue;

  private final int[] starts;

  /** How a text file spelt the cells that were read as null, by row. */
  private final Map<Integer, String> speltNulls = new LinkedHashMap<>();

  TableColumn(Column column, List<Row> rows) {
    this.column = column;
    Slot slot = new Slot(column.name());
    codes = new int[rows.size()];
    for (int at = 0; at < codes.length; at++) {
      codes[at] = code(rows.get(at), slot, at);
    }
    counts = new int[values.size()];
    IntStream.of(codes).filter(code -> code != NULL).forEach(code -> counts[code]++);
    starts = new int[counts.length + 1];
    for (int code = 0; code < counts.length; code++) {
      starts[code + 1] = starts[code] + counts[code];
    }
    rowsByValue = new int[present()];
    int[] next = starts.clone();
    for (int at = 0; at < codes.length; at++) {
      if (codes[at] != NULL) {
        rowsByValue[next[codes[at]]++] = at;
      }
    }
  }

  private int code(Row row, Slot slot, int at) {
    Cell cell = Cell.of(row, slot);
    if (cell != null) {
      int code = codesByText.computeIfAbsent(cell.text(), first -> values.size());
      if (code == values.size()) {
        values.add(cell);
      }
      return code;
    }
    Fields fields = row.fields();
    int position = slot.position(row);
    String spelling =
        fields != null && fields.isText() && position != Shape.ABSENT
            ? row.spelling(position)
            : null;
    if (spelling != null && !spelling.isEmpty()) {
      speltNulls.put(at, spelling);
    }
    return NULL;
  }

  Column column() {
    return column;
  }

  String name() {
    return column.name();
  }

  /** Its name in an expression. */
  String reference() {
    return ExpressionEditor.written(name());
  }

  int rows() {
    return codes.length;
  }

  int present() {
    return starts[counts.length];
  }

  int nulls() {
    return rows() - present();
  }

  int distinct() {
    return counts.length;
  }

  IntStream codes() {
    return IntStream.range(0, distinct());
  }

  /** The numbers of the values that are text. */
  IntStream texts() {
    return codes().filter(code -> cell(code).value() instanceof String);
  }

  boolean isText() {
    return texts().findAny().isPresent();
  }

  /** Whether its values are single ones, as opposed to lists, objects or bytes. */
  boolean isFlat() {
    return values.stream()
        .map(cell -> Values.typeOf(cell.value()))
        .noneMatch(type -> type == Type.LIST || type == Type.OBJECT || type == Type.BYTES);
  }

  int codeAt(int row) {
    return codes[row];
  }

  int codeOf(String text) {
    return codesByText.getOrDefault(text, NULL);
  }

  Cell cell(int code) {
    return values.get(code);
  }

  String text(int code) {
    return values.get(code).text();
  }

  /** What a text file would hold in this row. */
  @Nullable String writtenAt(int row) {
    return codes[row] == NULL ? speltNulls.get(row) : text(codes[row]);
  }

  int count(int code) {
    return code == NULL ? 0 : counts[code];
  }

  /** How many rows have a value whose number passes the test. */
  int count(IntPredicate test) {
    return codes().filter(test).map(code -> counts[code]).sum();
  }

  int[] rowsOf(int code) {
    return Arrays.copyOfRange(rowsByValue, starts[code], starts[code + 1]);
  }

  Collection<String> speltNulls() {
    return speltNulls.values();
  }

  ColumnSample sample() {
    Map<Cell, Long> all = new LinkedHashMap<>();
    codes().forEach(code -> all.put(cell(code), (long) counts[code]));
    return new ColumnSample(column, all, nulls());
  }
}
