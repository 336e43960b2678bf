package io.refinery.connectors.table;

import static java.util.stream.Collectors.joining;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Target.Mode;
import io.refinery.contracts.flow.Target.OnNewColumn;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a flow's columns meet a table's: what is refused, and what has to be made. */
final class TableDesign {
  private final Database database;
  private final TableTarget target;
  private final RowSchema rowSchema;
  private final boolean mayHaveStrays;

  /**
   * For rows that are yet to be seen, one of which may have put columns of its own in the schema.
   */
  TableDesign(Database database, TableTarget target, RowSchema rowSchema) {
    this(
        database,
        target,
        rowSchema,
        rowSchema.extent() != RowSchema.Extent.NAMED
            && rowSchema.columns().size() > Limits.STRAY_COLUMNS);
  }

  TableDesign(Database database, TableTarget target, RowSchema rowSchema, boolean mayHaveStrays) {
    this.mayHaveStrays = mayHaveStrays;
    this.database = database;
    this.target = target;
    this.rowSchema = rowSchema;
  }

  /** Refuses a target that cannot be written, and gives its table if that exists. */
  @Nullable Table checkTarget() {
    Catalog catalog = new Catalog(database);
    TableName name = catalog.existing(target.table());
    if (name == null) {
      checkNew(catalog.place(target.table()));
      return null;
    }
    Table table = catalog.read(name);
    checkReversible(name);
    if (target.mode() == Mode.OVERWRITE || target.mode() == Mode.RECREATE) {
      checkDependents(name);
    }
    if (target.mode() == Mode.RECREATE) {
      checkNew(name);
    } else {
      checkColumns(table);
    }
    return table;
  }

  private void checkNew(TableName name) {
    List<String> problems = new ArrayList<>();
    checkName(name.name(), problems);
    rowSchema.names().forEach(each -> checkColumnName(each, problems));
    if (!mayHaveStrays && rowSchema.columns().size() > Limits.TABLE_COLUMNS) {
      problems.add("a table is made with at most 1,000 columns; drop some");
    }
    refuse(name, problems);
  }

  private void checkColumns(Table table) {
    List<String> problems = new ArrayList<>();
    Map<TableColumn, String> matched = new HashMap<>();
    for (Column column : rowSchema.columns()) {
      TableColumn own = table.find(column.name());
      if (own == null) {
        checkStranger(column.name(), table, problems);
      } else {
        checkPair(column, own, matched.put(own, column.name()), problems);
      }
    }
    if (rowSchema.isClosed() && !rowSchema.columns().isEmpty()) {
      checkLacking(table, matched.keySet(), problems);
    }
    target.keys().stream()
        .filter(key -> table.find(key) == null)
        .forEach(key -> problems.add("it has no column " + Values.quote(key) + " to be a key"));
    refuse(table.name(), problems);
  }

  private void checkReversible(TableName table) {
    refuse(
        table,
        database.askAbout(table, Dialect.Question.IRREVERSIBLE).stream()
            .map(
                row ->
                    "it is "
                        + row.get(0)
                        + ", so a write that fails could not be undone; write a table that has transactions")
            .toList());
  }

  /** Refuses to empty or drop a table where that would reach into others. */
  private void checkDependents(TableName table) {
    refuse(
        table,
        database.askAbout(table, Dialect.Question.DEPENDENTS).stream()
            .filter(row -> target.mode() == Mode.RECREATE || row.get(1).equals("1"))
            .map(
                row ->
                    "replacing it would change "
                        + row.get(0)
                        + ", which has a foreign key to it; use mode: upsert")
            .toList());
  }

  void create(TableName name, ColumnSurvey survey) {
    Shape keys = Shape.of(target.keys());
    Map<String, NewColumn> columns = new LinkedHashMap<>();
    survey
        .columns(each -> target.onNewColumn() != OnNewColumn.ADD || keys.find(each) != Shape.ABSENT)
        .stream()
        .filter(column -> database.dialect().allowsName(column.name()))
        .limit(Limits.TABLE_COLUMNS)
        .forEach(column -> columns.put(column.name(), column));
    Shape known = Shape.of(List.copyOf(columns.keySet()));
    List<String> primary =
        target.keys().stream()
            .map(key -> known.find(key) == Shape.ABSENT ? key : known.name(known.find(key)))
            .distinct()
            .toList();
    primary.forEach(key -> columns.putIfAbsent(key, new NewColumn(key, Type.ANY, 0, null)));
    if (columns.isEmpty()) {
      refuse(name, List.of("it is missing, and the rows have no columns to make it of"));
    }
    database
        .dialect()
        .create(database.quote(name), List.copyOf(columns.values()), primary, target.description())
        .forEach(database::execute);
  }

  /** The columns that the table is to gain. */
  List<NewColumn> additions(Table table, ColumnSurvey survey) {
    return survey.columns(name -> false).stream()
        .filter(column -> target.onNewColumn() == OnNewColumn.ADD)
        .filter(column -> table.find(column.name()) == null)
        .filter(column -> database.dialect().allowsName(column.name()))
        .limit(Math.max(0, Limits.TABLE_COLUMNS - table.columns().size()))
        .toList();
  }

  void add(TableName table, NewColumn column) {
    database.dialect().add(database.quote(table), column).forEach(database::execute);
  }

  private void checkStranger(String name, Table table, List<String> problems) {
    if (target.onNewColumn() == OnNewColumn.ADD) {
      checkColumnName(name, problems);
    } else if (target.onNewColumn() == OnNewColumn.REJECT) {
      String nearest = Spelling.nearest(name, table.shape().names());
      problems.add(
          "it has no column %s; %s"
              .formatted(
                  Values.quote(name),
                  nearest == null
                      ? "drop it, or set on_new_column to add or ignore"
                      : "did you mean " + Values.quote(nearest) + "?"));
    }
  }

  private void checkColumnName(String name, List<String> problems) {
    if (!mayHaveStrays) {
      checkName(name, problems);
    }
  }

  private void checkName(String name, List<String> problems) {
    if (!database.dialect().allowsName(name)) {
      problems.add(
          "the name "
              + Values.quote(name)
              + " is too long for the database, or not allowed there; rename it");
    }
  }

  private void checkPair(
      Column column, TableColumn own, @Nullable String rival, List<String> problems) {
    String name = Values.quote(own.name());
    boolean onlySought =
        target.mode() == Mode.UPDATE && Shape.of(target.keys()).find(own.name()) != Shape.ABSENT;
    if (rival != null) {
      problems.add(
          "both %s and %s would go to its column %s; drop one"
              .formatted(Values.quote(rival), Values.quote(column.name()), name));
    } else if (own.generated() && !onlySought) {
      problems.add("only the database writes its column " + name + "; drop that from the flow");
    } else if (!own.sqlType().canHold(column.type())) {
      problems.add(
          "its column %s is %s, which cannot hold %s; convert it"
              .formatted(name, own.declared(), Values.describe(column.type())));
    }
  }

  private void checkLacking(Table table, Set<TableColumn> matched, List<String> problems) {
    if (matched.isEmpty()) {
      problems.add("none of its columns is in the flow; rename the flow's, or use mode: recreate");
    }
    for (TableColumn own : table.columns()) {
      boolean needed = !own.nullable() && !own.hasDefault() && !own.generated();
      if (needed && target.mode() != Mode.UPDATE && !matched.contains(own)) {
        problems.add(
            "its column "
                + Values.quote(own.name())
                + " needs a value, and the flow has no such column; add or rename one");
      }
    }
  }

  private void refuse(TableName table, List<String> problems) {
    if (!problems.isEmpty()) {
      String start = database + ", table " + table + ": ";
      throw new DataRefusal(problems.stream().limit(20).collect(joining("\n" + start, start, "")));
    }
  }
}
