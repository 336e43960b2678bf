package io.refinery.service.connection;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.iceberg.IcebergCatalog;
import io.refinery.connectors.iceberg.IcebergConnection;
import io.refinery.connectors.iceberg.IcebergUrl;
import io.refinery.contracts.report.Listing;
import java.util.List;
import java.util.stream.Stream;

/** A look into an Iceberg catalog. A path is a namespace, or a table as a flow names it. */
record IcebergBrowser(IcebergConnection connection) implements ConnectionBrowser {
  @Override
  public String test() {
    try (IcebergCatalog catalog = IcebergCatalog.forReading(connection)) {
      boolean lacksWarehouse =
          connection.access() == Access.WRITE && connection.url().lacksWarehouse();
      return connection.description()
          + (catalog.namespaces(1).isEmpty() ? " answers, and is empty" : " answers")
          + (lacksWarehouse ? ", but " + IcebergUrl.NO_WAREHOUSE : "");
    }
  }

  @Override
  public List<Listing.Item> browse(String path, int most) {
    try (IcebergCatalog catalog = IcebergCatalog.forReading(connection)) {
      return itemsAt(path, catalog, most).limit(most).toList();
    }
  }

  private static Stream<Listing.Item> itemsAt(String path, IcebergCatalog catalog, int most) {
    if (path.isEmpty()) {
      return catalog.namespaces(most).stream()
          .map(name -> new Listing.Item(name, "schema", name, null, null, null));
    } else if (catalog.hasNamespace(path)) {
      return catalog.tables(path).entrySet().stream()
          .map(
              table ->
                  new Listing.Item(table.getKey(), "table", table.getValue(), null, null, null));
    }
    return catalog.columns(path).entrySet().stream()
        .map(
            column ->
                new Listing.Item(column.getKey(), "column", path, null, null, column.getValue()));
  }
}
