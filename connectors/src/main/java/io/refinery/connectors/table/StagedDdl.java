package io.refinery.connectors.table;

import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.contracts.DataFailure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;

/**
 * Changes to the definitions of tables, kept undoable on a database where each of them commits. A
 * new table is filled under another name, and one statement then swaps all of them in.
 */
final class StagedDdl {
  private static final String PREFIX = "refinery_stage_";

  private final Database database;
  private final List<String> renames = new ArrayList<>();
  private final List<String> afterSwap = new ArrayList<>();
  private final Deque<String> undo = new ArrayDeque<>();

  StagedDdl(Database database) {
    this.database = database;
  }

  /** The name to make a new table under. */
  TableName stage(TableName table, boolean replaces) {
    if (!database.dialect().definitionsCommit()) {
      if (replaces) {
        database.execute("DROP TABLE " + database.quote(table));
      }
      return table;
    }
    sweep(table.schema());
    TableName stage = reserve(table.schema());
    undo.push(drop(stage));
    if (replaces) {
      TableName old = reserve(table.schema());
      renames.add(database.quote(table) + " TO " + database.quote(old));
      afterSwap.add(drop(old));
    }
    renames.add(database.quote(stage) + " TO " + database.quote(table));
    return stage;
  }

  void added(TableName table, NewColumn column) {
    if (database.dialect().definitionsCommit()) {
      undo.push(
          "ALTER TABLE " + database.quote(table) + " DROP COLUMN " + database.quote(column.name()));
    }
  }

  void commit() {
    // A commit whose answer is lost may have been made, and its columns then hold data.
    undo.removeIf(statement -> statement.startsWith("ALTER"));
    database.commit();
    if (!renames.isEmpty()) {
      database.execute("RENAME TABLE " + String.join(", ", renames));
    }
    undo.clear();
    undo.addAll(afterSwap);
  }

  /** Ends the session, and removes what is no longer needed in a new one, as it may be broken. */
  void close(JdbcConnection connection) {
    database.close();
    if (undo.isEmpty()) {
      return;
    }
    try (Database tidying = Database.forWriting(connection)) {
      undo.forEach(tidying::execute);
    } catch (DataFailure ignored) {
      // The next run sweeps staged tables away.
    }
  }

  /** A name of its own, under a lock that ends with the session. */
  private TableName reserve(String schema) {
    String name = PREFIX + UUID.randomUUID().toString().replace("-", "");
    database.texts("SELECT get_lock(?, 0)", name);
    return new TableName(schema, name);
  }

  /** Drops what runs that were killed have left. */
  private void sweep(String schema) {
    for (TableName table : new Catalog(database).tables(schema)) {
      if (table.name().matches(PREFIX + "[0-9a-f]{32}")
          && database.texts("SELECT is_free_lock(?)", table.name()).contains("1")) {
        database.execute(drop(table));
      }
    }
  }

  private String drop(TableName table) {
    return "DROP TABLE IF EXISTS " + database.quote(table);
  }
}
