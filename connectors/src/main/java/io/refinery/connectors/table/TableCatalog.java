package io.refinery.connectors.table;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.connection.TableConnection;
import io.refinery.engine.row.RowSchema;
import java.util.function.Consumer;

/** A connection to tables that are not reached by SQL, and bring their own reader and writer. */
public interface TableCatalog extends TableConnection {
  /** The rows of one of its tables. */
  interface TableRows extends TypedTable {
    TableCatalog catalog();

    /** As the flow writes it. */
    String table();
  }

  TableRows read(String table);

  /** Checks a target against its table, and changes nothing until the sink is flushed. */
  RowSink write(TableTarget target, RowSchema rowSchema, Consumer<String> notes);
}
