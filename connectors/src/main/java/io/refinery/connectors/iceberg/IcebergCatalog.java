package io.refinery.connectors.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.connectors.table.Database;
import io.refinery.contracts.document.Spelling;
import java.io.Closeable;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.jspecify.annotations.Nullable;

/** A session with a catalog, whose faults come out in users' words. It serves one thread. */
public final class IcebergCatalog implements AutoCloseable {
  private final IcebergConnection connection;
  private final IcebergUrl url;
  private final Warehouse warehouse;
  private @Nullable Database database;
  private @Nullable Closeable session;
  // Null for a database that holds no catalog yet, and is only being read.
  private @Nullable Catalog catalog;

  private IcebergCatalog(IcebergConnection connection, Access use) {
    this.connection = connection;
    url = connection.url();
    warehouse = new Warehouse(connection, use);
    JdbcConnection jdbc = url.database();
    try {
      catalog = jdbc == null ? rest() : jdbc(jdbc, use);
    } catch (SQLException | RuntimeException e) {
      RuntimeException explained = explain(e);
      close();
      throw explained;
    }
  }

  public static IcebergCatalog forReading(IcebergConnection connection) {
    return new IcebergCatalog(connection, Access.READ);
  }

  public static IcebergCatalog forWriting(IcebergConnection connection) {
    if (connection.access() == Access.READ) {
      throw new DataRefusal("connection \"" + connection.name() + "\" is only for reading");
    }
    return new IcebergCatalog(connection, Access.WRITE);
  }

  private Catalog rest() {
    RESTSessionCatalog rest =
        new RESTSessionCatalog(
            RestCatalogs::client, (context, settings) -> new StoreFileIO(warehouse, settings));
    session = rest;
    RestCatalogs.initialize(rest, url);
    return rest.asCatalog(SessionCatalog.SessionContext.createEmpty());
  }

  private @Nullable Catalog jdbc(JdbcConnection jdbc, Access use) throws SQLException {
    database = use == Access.READ ? Database.forReading(jdbc) : Database.forWriting(jdbc);
    database.giveUpAfter(Duration.ofMinutes(1));
    java.sql.Connection only = database.jdbc();
    if (use == Access.WRITE) {
      only.setAutoCommit(true);
    } else {
      try (ResultSet found = only.getMetaData().getTables(null, null, "iceberg_tables", null)) {
        if (!found.next()) {
          return null;
        }
      }
    }
    JdbcCatalog made =
        new JdbcCatalog(
            settings -> new StoreFileIO(warehouse, Map.of()),
            settings -> new OneSession(only),
            use == Access.WRITE);
    made.initialize(
        url.catalogName(),
        Map.of(
            CatalogProperties.URI,
            url.address(),
            CatalogProperties.WAREHOUSE_LOCATION,
            requireNonNullElse(url.warehouseLocation(), "none")));
    return made;
  }

  /** It never tries a statement again, as a commit whose answer was lost may have been made. */
  private static final class OneSession extends JdbcClientPool {
    private final java.sql.Connection only;

    OneSession(java.sql.Connection only) {
      super(1, "", Map.of());
      this.only = only;
    }

    @Override
    protected java.sql.Connection newClient() {
      return only;
    }

    @Override
    protected boolean isConnectionException(Exception e) {
      return false;
    }
  }

  /** The first namespaces, nested ones too, as a flow writes them. */
  public List<String> namespaces(int most) {
    List<Namespace> found = new ArrayList<>(List.of(Namespace.empty()));
    for (int next = 0; next < found.size() && found.size() <= most; next++) {
      Namespace parent = found.get(next);
      if (catalog instanceof SupportsNamespaces tree) {
        call(() -> tree.listNamespaces(parent)).stream()
            .filter(child -> child.length() > parent.length())
            .forEach(found::add);
      }
    }
    return found.stream().skip(1).limit(most).map(TableNames::written).sorted().toList();
  }

  public boolean hasNamespace(String name) {
    return catalog instanceof SupportsNamespaces tree
        && call(() -> tree.namespaceExists(TableNames.namespace(name)));
  }

  /** The tables of a namespace: each one's own name, and that by which a flow finds it. */
  public Map<String, String> tables(String namespace) {
    Map<String, String> names = new TreeMap<>();
    call(() -> tablesIn(TableNames.namespace(namespace)))
        .forEach(table -> names.put(table.name(), TableNames.written(table)));
    return names;
  }

  /** A table's columns in their order, with their Iceberg types. */
  public Map<String, String> columns(String table) {
    Map<String, String> types = new LinkedHashMap<>();
    require(table)
        .schema()
        .columns()
        .forEach(each -> types.put(each.name(), IcebergValues.describe(each.type())));
    return types;
  }

  /** The offsets before which a sink has written all, as the table has them now. */
  public Map<String, Long> offsets(String table, String sink) {
    Table found = find(table);
    return found == null ? Map.of() : OffsetAdvance.stored(found.properties(), sink);
  }

  /** The table of this name, matched exactly or else without regard to case. */
  @Nullable Table find(String name) {
    TableIdentifier table = call(() -> existing(TableNames.table(name)));
    if (table == null) {
      return null;
    }
    Table loaded = call(() -> requireNonNull(catalog).loadTable(table));
    if (loaded.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw refusal(name, "its files are encrypted, and Refinery has no access to their keys");
    }
    // A plain table plans its scans here, and so with this connection's files.
    return new BaseTable(((HasTableOperations) loaded).operations(), TableNames.written(table));
  }

  Table require(String name) {
    Table table = find(name);
    if (table != null) {
      return table;
    }
    TableIdentifier wanted = TableNames.table(name);
    List<String> others =
        call(() -> tablesIn(wanted.namespace())).stream().map(TableNames::written).toList();
    String nearest = Spelling.nearest(TableNames.written(wanted), others);
    throw url.refusal(
        "%s has no table %s; %s"
            .formatted(
                url,
                TableNames.written(wanted),
                nearest == null
                    ? "write its name as namespace.table"
                    : "did you mean " + nearest + "?"));
  }

  /** Starts a table that takes the place of any with its name. Its namespace is made at once. */
  Catalog.TableBuilder build(String name, Schema schema) {
    Catalog writable = requireNonNull(catalog);
    TableIdentifier table = TableNames.table(name);
    table = requireNonNullElse(existing(table), table);
    SupportsNamespaces tree = (SupportsNamespaces) writable;
    String[] levels = table.namespace().levels();
    for (int depth = 1; depth <= levels.length; depth++) {
      Namespace namespace = Namespace.of(Arrays.copyOf(levels, depth));
      if (!tree.namespaceExists(namespace)) {
        try {
          tree.createNamespace(namespace);
        } catch (RuntimeException e) {
          // Another writer may have made it at that moment.
          if (!tree.namespaceExists(namespace)) {
            throw e;
          }
        }
      }
    }
    return writable.buildTable(table, schema);
  }

  /** Refuses a table that could not be made. */
  void checkNew(String name) {
    if (url.lacksWarehouse()) {
      throw refusal(name, IcebergUrl.NO_WAREHOUSE);
    } else if (!TableNames.canBeFolders(TableNames.table(name))) {
      throw refusal(
          name, "no new table or namespace can be called . or .., or have a slash in its name");
    }
  }

  private @Nullable TableIdentifier existing(TableIdentifier table) {
    if (catalog == null || catalog.tableExists(table)) {
      return catalog == null ? null : table;
    }
    return tablesIn(table.namespace()).stream()
        .filter(other -> other.name().equalsIgnoreCase(table.name()))
        .findFirst()
        .orElse(null);
  }

  private List<TableIdentifier> tablesIn(Namespace namespace) {
    try {
      return catalog == null ? List.of() : catalog.listTables(namespace);
    } catch (NoSuchNamespaceException missing) {
      return List.of();
    }
  }

  DataRefusal refusal(String table, String problem) {
    return refusal(table, List.of(problem));
  }

  DataRefusal refusal(String table, List<String> problems) {
    String start = "connection \"" + connection.name() + "\", table " + table + ": ";
    return new DataRefusal(problems.stream().limit(20).collect(joining("\n" + start, start, "")));
  }

  <T> T call(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw explain(e);
    }
  }

  private RuntimeException explain(Exception fault) {
    for (Throwable cause = fault; database != null && cause != null; cause = cause.getCause()) {
      // Losing the race to make a table breaks a key, and is no fault of the database.
      if (cause instanceof SQLException error && !(fault instanceof AlreadyExistsException)) {
        return database.failure(error);
      }
    }
    return IcebergFaults.explain(connection, fault);
  }

  @Override
  public void close() {
    if (database != null) {
      database.close();
    }
    try {
      if (session != null) {
        session.close();
      }
    } catch (IOException e) {
      // All that mattered has been answered.
    }
  }
}
