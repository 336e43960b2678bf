package io.refinery.connectors.table;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that would fill a table with columns of their own, as a record whose keys are data
 * would. A column is no stray if the table or a schema has it, or enough rows do.
 */
public final class StrayColumns {
  private static final int ENOUGH_ROWS = 10;
  private static final int ENOUGH_OF_FEW = 3;

  private final RowSchema rowSchema;
  private final boolean seesAllRows;
  private final Map<String, long[]> holders = new HashMap<>();
  private final PerShape<List<long[]>> byPosition =
      new PerShape<>(shape -> shape.names().stream().map(this::holdersOf).toList());
  private long rows;
  private boolean anyWide;

  public StrayColumns(RowSchema rowSchema, boolean seesAllRows) {
    this.rowSchema = rowSchema;
    this.seesAllRows = seesAllRows;
  }

  static boolean isWide(Row row) {
    return row.shape().size() > Limits.STRAY_COLUMNS;
  }

  public void add(Row row) {
    rows++;
    anyWide |= isWide(row);
    for (long[] count : byPosition.of(row.shape())) {
      count[0]++;
    }
  }

  /** False if no row so far can be refused. */
  public boolean mayRefuse() {
    return anyWide
        && rowSchema.extent() != RowSchema.Extent.NAMED
        && (rows < ENOUGH_ROWS
            || holders.values().stream().anyMatch(count -> count[0] < ENOUGH_ROWS)
            || holders.size() == Limits.COLUMNS);
  }

  /**
   * Why the row is refused, or null. It is asked once all rows are added, with the table's columns
   * unless that is missing.
   */
  public @Nullable Reject refusal(Row row, @Nullable Shape table) {
    if (!isWide(row)) {
      return null;
    }
    // A stream's first few rows have to make the table, but none may take most of its room.
    boolean founds =
        table == null && (seesAllRows || row.shape().size() <= Limits.TABLE_COLUMNS / 2);
    List<long[]> counts = byPosition.of(row.shape());
    int strays = 0;
    for (int position = 0; position < counts.size(); position++) {
      long count = counts.get(position)[0];
      boolean shared =
          count >= ENOUGH_ROWS || (count * 2 > rows && (founds || count >= ENOUGH_OF_FEW));
      String name = row.shape().name(position);
      // A stream makes a column only once it has a value.
      if (!shared
          && (table == null || table.find(name) == Shape.ABSENT)
          && !isDeclared(name)
          && (seesAllRows || row.get(position) != null)) {
        strays++;
      }
    }
    return strays <= Limits.STRAY_COLUMNS
        ? null
        : new Reject(
            Reject.TARGET,
            null,
            "the row has more than the limit of %d new columns that few other rows have; drop them, or add them to the table first"
                .formatted(Limits.STRAY_COLUMNS));
  }

  /**
   * A JSON file's schema only sums up its records, and a stream's has a type only from a schema.
   */
  private boolean isDeclared(String name) {
    Column column = seesAllRows ? null : rowSchema.find(name);
    return column != null && column.type() != Type.ANY;
  }

  /** The schema without the columns that only refused rows have, given a count of the others. */
  public RowSchema headingOf(StrayColumns kept) {
    return rowSchema.without(
        column ->
            holders.containsKey(Text.fold(column.name()))
                && !kept.holders.containsKey(Text.fold(column.name())));
  }

  private long[] holdersOf(String name) {
    String folded = Text.fold(name);
    return holders.size() < Limits.COLUMNS
        ? holders.computeIfAbsent(folded, unseen -> new long[1])
        : holders.getOrDefault(folded, new long[1]);
  }
}
