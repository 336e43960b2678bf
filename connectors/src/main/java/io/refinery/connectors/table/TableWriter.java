package io.refinery.connectors.table;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.table.RowLayout.Bound;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.flow.Target.OnNewColumn;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes changes to a table, in their order, inside a transaction that its caller commits. After an
 * exception that transaction is to be given up.
 */
public final class TableWriter {
  private final Database database;
  private final TableTarget target;
  private final RowSchema rowSchema;
  private final Batches batches;
  private @Nullable Table table;
  private final IdentityHashMap<RowChange, Reject> strayRows = new IdentityHashMap<>();
  private PerShape<RowLayout> layouts = new PerShape<>(this::layout);

  /** The schema gives the types of columns that have to be made. */
  public TableWriter(Database database, TableTarget target, RowSchema rowSchema) {
    this.database = database;
    this.target = target;
    this.rowSchema = rowSchema;
    batches = new Batches(database, target);
  }

  /** Throws a {@link DataRefusal} if the table and the schema do not match. Changes nothing. */
  public void check() {
    new TableDesign(database, target, rowSchema).checkTarget();
  }

  /**
   * Makes the table, or the columns that these changes need, and commits if it did. So it comes
   * before anything else in a transaction. Columns that do not match are a {@link DataRefusal}.
   */
  public void prepare(List<RowChange> given) {
    strayRows.clear();
    if (table != null && !(target.onNewColumn() == OnNewColumn.ADD && haveStrangers(given))) {
      return;
    }
    List<RowChange> changes =
        withoutStrays(given).stream().filter(change -> !change.empties()).toList();
    if (changes.isEmpty() && !given.isEmpty()) {
      Table found =
          table != null ? null : new TableDesign(database, target, rowSchema).checkTarget();
      if (found != null) {
        use(found);
      }
      return;
    }
    ColumnSurvey survey = new ColumnSurvey(rowSchema, false);
    // A tombstone's key may be text where the rows have numbers.
    boolean onlyDeletes = changes.stream().allMatch(RowChange::deletes);
    changes.stream()
        .filter(change -> onlyDeletes || !change.deletes())
        .forEach(change -> survey.add(change.row()));
    try {
      define(survey);
    } catch (DataFailure failure) {
      // Another writer may have made the same table or column at that moment.
      database.rollback();
      table = null;
      define(survey);
    }
  }

  /** Makes the changes that the table can take, and gives the others in their order. */
  public List<RefusedChange> write(List<RowChange> changes) {
    List<RefusedChange> refused = new ArrayList<>();
    List<Bound> ready = new ArrayList<>(changes.size());
    for (int index = 0; index < changes.size(); index++) {
      RowChange change = changes.get(index);
      if (change.empties() && table == null) {
        // A missing table is as empty as can be.
        continue;
      }
      Reject stray = strayRows.isEmpty() ? null : strayRows.get(change);
      Object outcome = stray != null ? stray : layouts.of(change.row().shape()).bind(index, change);
      if (!(outcome instanceof Bound bound)) {
        refused.add(new RefusedChange(index, (Reject) outcome));
      } else if (batches.isTooLarge(bound)) {
        refused.add(Batches.refusal(bound, "the row is larger than the database takes at once"));
      } else {
        ready.add(bound);
      }
    }
    try {
      database.begin();
      batches.send(ready, refused);
    } catch (SQLException e) {
      throw database.failure(e);
    }
    refused.sort(Comparator.comparingInt(RefusedChange::index));
    return refused;
  }

  /** Writes to this table from now on. */
  void use(Table prepared) {
    table = prepared;
    layouts = new PerShape<>(this::layout);
  }

  /** Notes the rows that are refused for their stray columns, and gives the other changes. */
  private List<RowChange> withoutStrays(List<RowChange> changes) {
    List<RowChange> puts = changes.stream().filter(change -> !change.deletes()).toList();
    if (puts.stream().map(RowChange::row).noneMatch(StrayColumns::isWide)) {
      return changes;
    }
    Table known =
        table != null ? table : new TableDesign(database, target, rowSchema).checkTarget();
    if (known != null && target.onNewColumn() != OnNewColumn.ADD) {
      return changes;
    }
    StrayColumns strays = new StrayColumns(rowSchema, false);
    puts.forEach(put -> strays.add(put.row()));
    for (RowChange put : puts) {
      Reject reject = strays.refusal(put.row(), known == null ? null : known.shape());
      if (reject != null) {
        strayRows.put(put, reject);
      }
    }
    return changes.stream().filter(change -> !strayRows.containsKey(change)).toList();
  }

  private boolean haveStrangers(List<RowChange> changes) {
    return changes.stream().anyMatch(change -> layouts.of(change.row().shape()).hasStrangers());
  }

  private void define(ColumnSurvey survey) {
    TableDesign design = new TableDesign(database, target, rowSchema);
    if (table != null && design.additions(table, survey).isEmpty()) {
      return;
    }
    Catalog catalog = new Catalog(database);
    database.begin();
    Table found = design.checkTarget();
    TableName name = found == null ? catalog.place(target.table()) : found.name();
    if (found == null) {
      design.create(name, survey);
      database.commit();
    } else {
      for (NewColumn column : design.additions(found, survey)) {
        // Two writers that kept the lock from reading the columns would wait for each other.
        database.commit();
        database.begin();
        design.add(name, column);
        database.commit();
      }
    }
    use(catalog.read(name));
  }

  private RowLayout layout(Shape shape) {
    return new RowLayout(
        database, requireNonNull(table, "prepare comes first"), target, rowSchema, shape);
  }
}
