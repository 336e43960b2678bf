package io.refinery.service.lineage;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Connection;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.connection.FileConnection;
import io.refinery.connectors.connection.StoredFile;
import io.refinery.connectors.connection.TableConnection;
import io.refinery.connectors.table.TableName;
import io.refinery.engine.value.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives each of a project's tables and files a key that is the same however a flow spells it, and
 * through whichever connection. No server is asked.
 */
record LineageKeys(String project, Connections connections) {
  String table(String name, @Nullable String connection) {
    return find(connection) instanceof TableConnection database
        ? key(database, TableName.of(name, database.defaultSchema()))
        : unresolved("table", name, connection);
  }

  /** The keys of what may be the tables that a query reads. */
  List<String> tablesIn(String query, @Nullable String connection) {
    return find(connection) instanceof TableConnection database
        ? TableName.namedIn(query, database.defaultSchema()).stream()
            .map(table -> key(database, table))
            .toList()
        : List.of();
  }

  String file(String name, @Nullable String connection) {
    try {
      return (connection == null ? connections.workspace() : find(connection))
              instanceof FileConnection files
          ? "file:" + StoredFile.on(files, name)
          : unresolved("file", name, connection);
    } catch (DataRefusal outside) {
      return unresolved("file", name, connection);
    }
  }

  String unresolved(String kind, String name, @Nullable String connection) {
    return String.join(":", kind, project, String.valueOf(connection), name);
  }

  private static String key(TableConnection database, TableName table) {
    return "table:" + database.scope() + ":" + Text.fold(table.toString());
  }

  private @Nullable Connection find(@Nullable String name) {
    try {
      return name == null ? null : connections.find(name);
    } catch (DataRefusal setUpWrongly) {
      return null;
    }
  }
}
