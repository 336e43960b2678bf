package io.refinery.connectors.table;

import io.refinery.engine.value.Text;
import java.util.Collections;
import java.util.Set;

/** The tables that something reads or writes, whatever the names and connection that lead there. */
record TableSet(String server, Set<TableName> tables) {

  /** That of a query which the database has just described. */
  static TableSet of(Database database, String query) {
    return of(database, database.dialect().tablesBehind(database, query));
  }

  static TableSet of(Database database, Set<TableName> tables) {
    return new TableSet(database.ask(Dialect.Question.IDENTITY).get(0), tables);
  }

  static TableSet of(TableCatalog catalog, String table) {
    return new TableSet(
        catalog.scope(), Set.of(TableName.of(Text.fold(table), catalog.defaultSchema())));
  }

  boolean overlaps(TableSet other) {
    return server.equals(other.server) && !Collections.disjoint(tables, other.tables);
  }
}
