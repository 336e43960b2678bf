package io.refinery.connectors.iceberg;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.connectors.table.TableCatalog;
import io.refinery.connectors.table.TableTarget;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Text;
import java.util.function.Consumer;

/** An Iceberg catalog. The library's classes are loaded only once a table is asked for. */
public record IcebergConnection(String name, Access access, IcebergUrl url)
    implements TableCatalog {
  static final String DEFAULT_NAMESPACE = "default";

  @Override
  public String description() {
    return url.toString();
  }

  @Override
  public String scope() {
    JdbcConnection database = url.database();
    return IcebergUrl.PREFIX
        + (database == null
            ? Text.lower(url.address()).replace("127.0.0.1", "localhost")
                + "/"
                + url.option(IcebergUrl.WAREHOUSE)
            : database.scope()
                + "/"
                + url.address().replaceFirst(".*/", "")
                + "/"
                + url.catalogName());
  }

  @Override
  public String defaultSchema() {
    return DEFAULT_NAMESPACE;
  }

  @Override
  public TableRows read(String table) {
    return IcebergSource.open(this, table);
  }

  @Override
  public RowSink write(TableTarget target, RowSchema rowSchema, Consumer<String> notes) {
    return IcebergSink.open(this, target, rowSchema, notes);
  }
}
