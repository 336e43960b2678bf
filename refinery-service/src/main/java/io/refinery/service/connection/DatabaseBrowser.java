package io.refinery.service.connection;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.connectors.table.Catalog;
import io.refinery.connectors.table.Database;
import io.refinery.connectors.table.TableName;
import io.refinery.contracts.report.Listing;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A look into a database. A path is a schema, or a table as a flow names it. */
record DatabaseBrowser(JdbcConnection connection) implements ConnectionBrowser {
  @Override
  public String test() {
    try (Database database =
        connection.access() == Access.WRITE
            ? Database.forWriting(connection)
            : Database.forReading(connection)) {
      return connection.description() + " answers, as " + database.version();
    }
  }

  @Override
  public List<Listing.Item> browse(String path, int most) {
    try (Database database = Database.forReading(connection)) {
      return itemsAt(path, new Catalog(database)).limit(most).toList();
    }
  }

  private static Stream<Listing.Item> itemsAt(String path, Catalog catalog) {
    List<String> schemas = catalog.schemas();
    if (path.isEmpty()) {
      return schemas.stream().map(schema -> item(schema, "schema", schema, null));
    } else if (schemas.contains(path)) {
      return catalog.tables(path).stream()
          .map(table -> item(table.name(), "table", table.toString(), null));
    }
    TableName table = catalog.require(path);
    return catalog.columns(table).stream()
        .map(column -> item(column.name(), "column", table.toString(), column.declared()));
  }

  private static Listing.Item item(String name, String kind, String path, @Nullable String type) {
    return new Listing.Item(name, kind, path, null, null, type);
  }
}
