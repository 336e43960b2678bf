package io.refinery.connectors.table;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.connectors.connection.TableConnection;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Source;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A table, a view or the result of a query. Each pass sees it as it was at one moment. */
public final class TableSource implements TypedTable {
  private static final Set<String> OPTIONS = Set.of("table", "query", "connection", "columns");

  private final JdbcConnection connection;
  private final String query;
  private final RowSchema rowSchema;
  private final List<SqlType> types;
  private final TableSet footprint;

  private TableSource(
      JdbcConnection connection,
      Database database,
      String query,
      List<Column> columns,
      List<SqlType> types) {
    this.connection = connection;
    this.query = query;
    this.types = types;
    rowSchema = new RowSchema(columns, RowSchema.Extent.NAMED);
    footprint = TableSet.of(database, query);
  }

  /** The table or query of a flow. */
  public static RowSource of(Source source, Connections connections) {
    for (Node.Mapping.Entry entry : source.node().entries()) {
      String key = entry.key().text();
      boolean harmless =
          key.equals("types") && source.options().types() != ReadOptions.Inference.INFER;
      if (!OPTIONS.contains(key) && !harmless) {
        throw new Refusal(
            entry.key().span(),
            "\"" + key + "\" is not for a table or query, whose values have types",
            "remove it; the steps convert and set_missing change values");
      }
    }
    TableConnection found = connections.require(source.node(), TableConnection.class, Access.READ);
    if (found instanceof TableCatalog catalog) {
      if (source.table() == null) {
        throw new Refusal(
            source.node().nearest("query").span(),
            catalog.description() + " runs no queries",
            "name a table, and choose its rows with a filter step");
      }
      return catalog.read(source.table());
    }
    JdbcConnection connection = (JdbcConnection) found;
    return source.table() == null
        ? query(connection, requireNonNull(source.query()))
        : table(connection, source.table());
  }

  public static TableSource table(JdbcConnection connection, String name) {
    try (Database database = Database.forReading(connection)) {
      Catalog catalog = new Catalog(database);
      Table table = catalog.read(catalog.require(name));
      return new TableSource(
          connection,
          database,
          catalog.select(table.name(), table.shape().names().stream()),
          table.columns().stream()
              .map(c -> new Column(c.name(), c.sqlType().type()).describedAs(null, c.comment()))
              .toList(),
          table.columns().stream().map(TableColumn::sqlType).toList());
    }
  }

  public static TableSource query(JdbcConnection connection, String written) {
    try (Database database = Database.forReading(connection)) {
      String query = Database.bare(written);
      List<Database.ResultColumn> result =
          database.describe(query, "the query, which must be one SELECT,");
      Set<String> taken = new HashSet<>();
      List<Column> columns = new ArrayList<>();
      for (Database.ResultColumn column : result) {
        String name = column.name();
        for (int repeat = 2; !taken.add(Text.fold(name)); repeat++) {
          name = column.name() + "_" + repeat;
        }
        columns.add(new Column(name, column.type().type()));
      }
      List<SqlType> types = result.stream().map(Database.ResultColumn::type).toList();
      return new TableSource(connection, database, query, columns, types);
    }
  }

  TableSet footprint() {
    return footprint;
  }

  @Override
  public RowSchema rowSchema() {
    return rowSchema;
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public RowCursor open() {
    return new TableCursor(connection, query, rowSchema.shape(), types);
  }

  @Override
  public FieldsReader reader() {
    return bytes -> TableFields.read(rowSchema.shape(), types, bytes);
  }
}
