package io.refinery.connectors.iceberg;

import static java.util.Objects.requireNonNullElse;

import io.refinery.connectors.table.RefusedChange;
import io.refinery.connectors.table.RowChange;
import io.refinery.connectors.table.StrayColumns;
import io.refinery.connectors.table.TableTarget;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.flow.Target.Mode;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.workspace.Sorter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * One commit to a table: its making or its new columns, its rows and deletes, and a sink's offsets.
 * Nobody sees any of it before {@link #commit}.
 */
public final class IcebergWrite implements AutoCloseable {
  private final IcebergCatalog catalog;
  private final TableTarget target;
  private final RowSchema rowSchema;
  private final Supplier<Sorter> sorters;
  private final @Nullable OffsetAdvance offsets;
  private Function<Row, @Nullable Reject> strayRows = row -> null;
  private long lastTruncation = -1;
  private boolean hasRows;
  private List<String> addedColumns = List.of();
  private boolean replacesRows;
  private @Nullable Transaction transaction;
  private @Nullable NewFiles files;

  /**
   * @param offsets those of a stream, whose rows are only some of all; null for a run
   */
  public IcebergWrite(
      IcebergCatalog catalog,
      TableTarget target,
      RowSchema rowSchema,
      Supplier<Sorter> sorters,
      @Nullable OffsetAdvance offsets) {
    this.catalog = catalog;
    this.target = target;
    this.rowSchema = rowSchema;
    this.sorters = sorters;
    this.offsets = offsets;
  }

  /**
   * Writes the files, and hands over the changes that the table cannot take.
   *
   * @return false if there is no table, and nothing to make one of
   */
  public boolean stage(Iterable<RowChange> changes, BiConsumer<Row, RefusedChange> refused) {
    return catalog.call(
        () -> {
          try {
            return stage(catalog.find(target.table()), changes, refused);
          } catch (IOException e) {
            throw new DataFailure("table " + target.table() + " could not be written", e);
          }
        });
  }

  private boolean stage(
      @Nullable Table table, Iterable<RowChange> changes, BiConsumer<Row, RefusedChange> refused)
      throws IOException {
    boolean anew = table == null || target.mode() == Mode.RECREATE;
    IcebergDesign design = new IcebergDesign(catalog, target, rowSchema);
    design.check(table);
    TypeSurvey survey = survey(changes, anew ? null : table);
    Transaction begun;
    if (table == null || anew) {
      begun = offsets == null || hasRows ? design.create(survey, table != null) : null;
      if (begun == null) {
        refuseAll(changes, refused);
        return false;
      } else if (offsets != null) {
        offsets
            .after(Map.of())
            .forEach((key, value) -> begun.updateProperties().set(key, value).commit());
      }
    } else {
      TableOperations operations = ((HasTableOperations) table).operations();
      begun =
          Transactions.newTransaction(
              table.name(),
              offsets == null ? operations : new FencedOperations(operations, offsets));
      addedColumns = design.extend(begun, survey);
    }
    boolean replaces = target.mode() == Mode.OVERWRITE || target.mode() == Mode.RECREATE;
    replacesRows = replaces && table != null && holdsRows(table.currentSnapshot());
    boolean empties = !anew && (replaces || lastTruncation >= 0);
    NewFiles written = new NewFiles(begun.table());
    files = written;
    Set<Integer> keyIds = design.keyIds(begun.table().schema());
    try (ChangeWriter writer =
        new ChangeWriter(
            begun, written, TypeUtil.select(begun.table().schema(), keyIds), sorters)) {
      write(changes, begun.table().schema(), keyIds, writer, refused);
      writer.finish(!anew && !empties);
    }
    SnapshotUpdate<?> snapshot = snapshot(begun, written, empties);
    if (offsets != null) {
      offsets.noteIn(snapshot);
    }
    snapshot.commit();
    transaction = begun;
    return true;
  }

  /** Goes through the changes once, or twice if some rows are refused for their stray columns. */
  private TypeSurvey survey(Iterable<RowChange> changes, @Nullable Table table) {
    boolean seesAllRows = offsets == null;
    TypeSurvey survey = TypeSurvey.ofRows(rowSchema, seesAllRows);
    StrayColumns strays = new StrayColumns(rowSchema, seesAllRows);
    long index = 0;
    for (RowChange change : changes) {
      if (change.empties()) {
        lastTruncation = index;
      } else if (!change.deletes()) {
        hasRows = true;
        survey.addRow(change.row());
        strays.add(change.row());
      }
      index++;
    }
    if (!strays.mayRefuse() || (table != null && target.onNewColumn() != Target.OnNewColumn.ADD)) {
      return survey;
    }
    Shape columns = table == null ? null : RecordBinder.shapeOf(table.schema().asStruct());
    strayRows = row -> strays.refusal(row, columns);
    StrayColumns others = new StrayColumns(rowSchema, seesAllRows);
    hasRows = false;
    forEachKept(changes, others::add);
    TypeSurvey kept = TypeSurvey.ofRows(strays.headingOf(others), seesAllRows);
    forEachKept(changes, kept::addRow);
    return kept;
  }

  private void forEachKept(Iterable<RowChange> changes, Consumer<Row> action) {
    for (RowChange change : changes) {
      if (!change.deletes() && strayRows.apply(change.row()) == null) {
        hasRows = true;
        action.accept(change.row());
      }
    }
  }

  /** A missing table is as empty as deletes could make it. */
  private void refuseAll(Iterable<RowChange> changes, BiConsumer<Row, RefusedChange> refused) {
    Reject empty =
        new Reject(
            Reject.TARGET, null, "the table is missing, and the row has no values to make it of");
    int index = 0;
    for (RowChange change : changes) {
      if (!change.deletes()) {
        refused.accept(
            change.row(),
            new RefusedChange(index, requireNonNullElse(strayRows.apply(change.row()), empty)));
      }
      index++;
    }
  }

  private void write(
      Iterable<RowChange> changes,
      Schema schema,
      Set<Integer> keyIds,
      ChangeWriter writer,
      BiConsumer<Row, RefusedChange> refused)
      throws IOException {
    RecordBinder rows =
        new RecordBinder(schema, keyIds, target.onNewColumn() == Target.OnNewColumn.IGNORE);
    RecordBinder keys = new RecordBinder(TypeUtil.select(schema, keyIds), keyIds, true);
    long index = -1;
    for (RowChange change : changes) {
      index++;
      if (Thread.currentThread().isInterrupted()) {
        throw new DataFailure("the run was stopped");
      } else if (change.empties()) {
        continue;
      }
      Row row = change.row();
      Object bound = change.deletes() ? null : strayRows.apply(row);
      bound = change.deletes() || bound != null ? bound : rows.bind(row);
      Object key = keyIds.isEmpty() || bound instanceof Reject ? bound : keys.bind(row);
      if (key == null) {
        key =
            new Reject(
                Reject.TARGET, null, "a row is deleted by its key, and the target has no keys");
      }
      if (key instanceof Reject reject) {
        refused.accept(row, new RefusedChange((int) index, reject));
      } else if (index > lastTruncation && keyIds.isEmpty()) {
        writer.add((Record) key);
      } else if (index > lastTruncation) {
        writer.replace((Record) key, (Record) bound);
      }
    }
  }

  private static SnapshotUpdate<?> snapshot(
      Transaction transaction, NewFiles files, boolean empties) {
    if (empties) {
      OverwriteFiles overwrite =
          transaction.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
      files.data().forEach(overwrite::addFile);
      return overwrite;
    } else if (files.deletes().isEmpty()) {
      AppendFiles append = transaction.newAppend();
      files.data().forEach(append::appendFile);
      return append;
    }
    RowDelta delta = transaction.newRowDelta();
    files.data().forEach(delta::addRows);
    files.deletes().forEach(delta::addDeletes);
    return delta;
  }

  private static boolean holdsRows(@Nullable Snapshot snapshot) {
    return snapshot != null
        && (snapshot.summary() == null || !"0".equals(snapshot.summary().get("total-records")));
  }

  /** The paths of the columns and fields that a table which exists gains. */
  List<String> addedColumns() {
    return addedColumns;
  }

  boolean replacesRows() {
    return replacesRows;
  }

  /**
   * Throws an {@link OffsetAdvance.OvertakenException} if the offsets are no longer the table's.
   */
  public void commit() {
    Transaction staged = transaction;
    transaction = null;
    // Even a commit that seems to fail may have been made, so from here on the files stay.
    files = null;
    if (staged != null) {
      catalog.call(
          () -> {
            staged.commitTransaction();
            return staged;
          });
    }
  }

  @Override
  public void close() {
    if (files != null) {
      files.discard();
      files = null;
    }
  }
}
