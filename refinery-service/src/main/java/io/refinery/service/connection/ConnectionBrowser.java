package io.refinery.service.connection;

import io.refinery.connectors.connection.Connection;
import io.refinery.connectors.connection.FileConnection;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.connectors.connection.WebhookConnection;
import io.refinery.connectors.iceberg.IcebergConnection;
import io.refinery.contracts.report.Listing;
import java.util.List;

/** A look at what a connection leads to. Faults are {@code DataRefusal} or {@code DataFailure}. */
sealed interface ConnectionBrowser
    permits FileBrowser, DatabaseBrowser, IcebergBrowser, WebhookProbe {
  static ConnectionBrowser to(Connection connection) {
    if (connection instanceof WebhookConnection webhook) {
      return new WebhookProbe(webhook);
    } else if (connection instanceof IcebergConnection iceberg) {
      return new IcebergBrowser(iceberg);
    }
    return connection instanceof FileConnection files
        ? new FileBrowser(files)
        : new DatabaseBrowser((JdbcConnection) connection);
  }

  /** Tries the connection, and says what worked. */
  String test();

  /** The first things at a path, which is empty or that of an earlier item. */
  List<Listing.Item> browse(String path, int most);
}
