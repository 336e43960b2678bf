package io.refinery.connectors.table;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.RowSink;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.flow.Target.Mode;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import io.refinery.engine.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One table of a run. Its rows wait until the input ends, so that their columns are all known, and
 * the table is locked no longer than writing takes.
 */
final class TableSink implements RowSink {
  private static final int ROWS_AT_ONCE = 10_000;
  private static final int BYTES_AT_ONCE = 2 * 1024 * 1024;

  private final TableSinks run;
  private final Database database;
  private final TableTarget target;
  private final TableDesign design;
  private final RowSchema rowSchema;
  private final StrayColumns strays;
  private final TableWriter writer;
  private ColumnSurvey survey;
  private Function<Row, @Nullable Reject> strayRows = row -> null;
  private boolean replacesRows;
  private @Nullable HeldChanges held;
  private @Nullable TableName toEmpty;

  TableSink(TableSinks run, Database database, TableTarget target, RowSchema rowSchema) {
    this.run = run;
    this.database = database;
    this.target = target;
    design = new TableDesign(database, target, rowSchema);
    this.rowSchema = rowSchema;
    strays = new StrayColumns(rowSchema, true);
    survey = new ColumnSurvey(rowSchema, true);
    writer = new TableWriter(database, target, rowSchema);
  }

  /** Refuses what is wrong already, and gives the tables that would be written. */
  TableSet check(Consumer<String> notes) {
    Catalog catalog = new Catalog(database);
    Table table = design.checkTarget();
    if (table == null) {
      return TableSet.of(database, Set.of(catalog.place(target.table())));
    }
    Shape keys = Shape.of(target.keys());
    if (target.findsByKey()
        && target.mode() != Mode.RECREATE
        && database.askAbout(table.name(), Dialect.Question.INDEXED).stream()
            .allMatch(row -> keys.find(row.get(0)) == Shape.ABSENT)) {
      notes.accept(
          "table "
              + table.name()
              + " has no index on its keys, so it is searched whole for each row; add one");
    }
    return TableSet.of(database, catalog.select(table.name(), table.shape().names().stream()));
  }

  /** Makes the table or its new columns. The table may have changed since the check. */
  void define(StagedDdl staging, Consumer<String> notes) {
    Catalog catalog = new Catalog(database);
    database.begin();
    Table table = design.checkTarget();
    boolean replaces = target.mode() == Mode.OVERWRITE || target.mode() == Mode.RECREATE;
    replacesRows =
        replaces
            && table != null
            && !database
                .texts("SELECT 1 FROM " + database.quote(table.name()) + " LIMIT 1")
                .isEmpty();
    RowSchema kept = setStraysAside(target.mode() == Mode.RECREATE ? null : table);
    if (rowSchema.extent() != RowSchema.Extent.NAMED) {
      // Only now is it known which of the schema's columns the table has to take.
      new TableDesign(database, target, kept, false).checkTarget();
    }
    TableName name = table == null ? catalog.place(target.table()) : table.name();
    if (table == null || target.mode() == Mode.RECREATE) {
      name = staging.stage(name, table != null);
      design.create(name, survey);
    } else {
      for (NewColumn column : design.additions(table, survey)) {
        design.add(name, column);
        staging.added(name, column);
        notes.accept("table " + name + " gains the column " + Values.quote(column.name()));
      }
      toEmpty = target.mode() == Mode.OVERWRITE ? name : null;
    }
    writer.use(catalog.read(name));
  }

  /** Leaves the rows with stray columns out of the survey, and gives the schema of the others. */
  private RowSchema setStraysAside(@Nullable Table table) {
    if (!strays.mayRefuse() || (table != null && target.onNewColumn() != Target.OnNewColumn.ADD)) {
      return rowSchema;
    }
    strayRows = row -> strays.refusal(row, table == null ? null : table.shape());
    StrayColumns others = new StrayColumns(rowSchema, true);
    forEachKept(others::add);
    RowSchema kept = strays.headingOf(others);
    survey = new ColumnSurvey(kept, true);
    forEachKept(survey::add);
    return kept;
  }

  private void forEachKept(Consumer<Row> action) {
    for (RowChange change : requireNonNull(held)) {
      if (!change.deletes() && strayRows.apply(change.row()) == null) {
        action.accept(change.row());
      }
    }
  }

  @Override
  public boolean replacesRows() {
    return replacesRows;
  }

  /** Not TRUNCATE, which commits on MariaDB and hides the old rows from readers on PostgreSQL. */
  void empty() {
    if (toEmpty != null) {
      database.execute("DELETE FROM " + database.quote(toEmpty));
    }
  }

  @Override
  public void start(Workspace given) {
    held = new HeldChanges(given);
  }

  @Override
  public @Nullable Failure write(Row row) {
    Failure tooLarge = HeldChanges.tooLarge(row, target);
    if (tooLarge != null) {
      return tooLarge;
    }
    survey.add(row);
    if (rowSchema.extent() != RowSchema.Extent.NAMED) {
      strays.add(row);
    }
    requireNonNull(held).add(RowChange.put(row));
    return null;
  }

  @Override
  public void delete(Row keys) {
    requireNonNull(held).add(RowChange.delete(keys));
  }

  @Override
  public void truncate(Row event) {
    requireNonNull(held).add(RowChange.empty(event));
  }

  @Override
  public void flush(BiConsumer<Row, Reject> rejects) {
    run.prepare();
    List<RowChange> changes = new ArrayList<>();
    long bytes = 0;
    for (HeldChanges.Pass pass = requireNonNull(held).iterator(); pass.hasNext(); ) {
      RowChange change = pass.next();
      Reject stray = change.deletes() ? null : strayRows.apply(change.row());
      if (stray == null) {
        changes.add(change);
      } else {
        rejects.accept(change.row(), target.named(stray));
      }
      bytes += pass.size();
      if (!pass.hasNext() || changes.size() == ROWS_AT_ONCE || bytes > BYTES_AT_ONCE) {
        if (Thread.currentThread().isInterrupted()) {
          throw new DataFailure("the run was stopped");
        }
        for (RefusedChange refused : writer.write(changes)) {
          rejects.accept(changes.get(refused.index()).row(), target.named(refused.reject()));
        }
        changes.clear();
        bytes = 0;
      }
    }
    held.close();
  }

  @Override
  public void finish() {}

  /** All the tables of a run are committed together. */
  @Override
  public void commit() {
    run.commit();
  }

  @Override
  public void close() {}
}
