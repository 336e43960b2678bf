package io.refinery.connectors.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.connectors.table.Dialect.Fault;
import io.refinery.connectors.table.Dialect.Question;
import io.refinery.connectors.table.SqlType.Kind;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Text;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Parser;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL. Values travel as text both ways, which every one of its types has. */
public final class PostgreSql implements Dialect {
  // The driver logs a URL that it cannot read. A logger that nothing holds forgets its level.
  private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");
  private static final String THE_TABLE = "format('%I.%I', ?::text, ?::text)::regclass";
  private static final Pattern SCHEMA = Pattern.compile("[?&]currentSchema=([^&,]+)");
  private static final int LONGEST_NAME = 63;
  private static final int LARGEST_SCALE = 1000;
  private static final int SCALE_RANGE = 2048;

  @Override
  public String title() {
    return "PostgreSQL";
  }

  @Override
  public String urlPrefix() {
    return "jdbc:postgresql:";
  }

  @Override
  public int usualPort() {
    return 5432;
  }

  @Override
  public Set<String> systemSchemas() {
    return Set.of("information_schema", "pg_catalog");
  }

  @Override
  public List<String> safeOptions(String url) {
    return List.of(
        "user",
        "ssl",
        "sslmode",
        "channelBinding",
        "currentSchema",
        "ApplicationName",
        "connectTimeout",
        "socketTimeout",
        "tcpKeepAlive",
        "targetServerType",
        "prepareThreshold");
  }

  @Override
  public boolean spansDatabases() {
    return false;
  }

  @Override
  public String defaultSchema(String url, String database) {
    return SCHEMA.matcher(url).results().map(found -> found.group(1)).findFirst().orElse("public");
  }

  @Override
  public String bytesType() {
    return "bytea";
  }

  @Override
  public String ownTableOptions() {
    return "";
  }

  @Override
  public java.sql.Connection connect(JdbcConnection connection) throws SQLException {
    String url = connection.url();
    Properties login = connection.credentials();
    DRIVER_LOG.setLevel(Level.OFF);
    login.putAll(
        Map.of("ApplicationName", "Refinery", "loginTimeout", "30", "tcpKeepAlive", "true"));
    String fixed =
        "binaryTransfer=false&preferQueryMode=extended&autosave=never&reWriteBatchedInserts=true";
    Driver driver = new org.postgresql.Driver();
    if (!driver.acceptsURL(url)) {
      throw new IllegalArgumentException("the URL cannot be parsed");
    }
    return requireNonNull(driver.connect(Dialect.withOptions(url, fixed), login));
  }

  @Override
  public List<String> begin(Access access) {
    String shared =
        "; SET LOCAL TIME ZONE 'UTC'; SET LOCAL standard_conforming_strings = on"
            + "; SET LOCAL lock_timeout = '5min'";
    // A plan made while a table was small would go on scanning it for each key as it fills.
    return List.of(
        access == Access.READ
            ? "SET TRANSACTION READ ONLY; SET LOCAL synchronize_seqscans = off" + shared
            : "SET CONSTRAINTS ALL IMMEDIATE; SET LOCAL enable_seqscan = off; SET LOCAL jit = off"
                + shared);
  }

  @Override
  public String sql(Question question) {
    return switch (question) {
      case IDENTITY ->
          "SELECT extract(epoch FROM pg_postmaster_start_time()) || ' ' || current_database()";
      case LARGEST_ROW -> "SELECT 256 * 1024 * 1024";
      case SCHEMAS ->
          "SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_(toast|temp)' ORDER BY 1";
      case SEARCH_PATH -> "SELECT unnest(current_schemas(false))";
      case TABLES ->
          """
          SELECT relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
          WHERE nspname = ? AND relkind IN ('r', 'p', 'v', 'm', 'f') ORDER BY 1""";
      case COLUMNS ->
          """
          SELECT attname, format_type(atttypid, atttypmod), (NOT attnotnull)::int,
            (atthasdef OR attidentity <> '' OR typdefault IS NOT NULL)::int,
            (attgenerated <> '' OR attidentity = 'a')::int, col_description(attrelid, attnum)
          FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
          WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attnum"""
              .formatted(THE_TABLE);
      case INDEXED ->
          """
          SELECT attname FROM pg_index
          JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0] WHERE indrelid = %s"""
              .formatted(THE_TABLE);
      case DEPENDENTS ->
          """
          SELECT conrelid::regclass::text, (confdeltype IN ('c', 'n', 'd'))::int FROM pg_constraint
          WHERE confrelid = %s AND conrelid <> confrelid"""
              .formatted(THE_TABLE);
      case IRREVERSIBLE ->
          "SELECT 'a foreign table' FROM pg_class WHERE relkind = 'f' AND oid = " + THE_TABLE;
    };
  }

  @Override
  public String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  @Override
  public boolean allowsName(String name) {
    return !name.isEmpty()
        && name.getBytes(UTF_8).length <= LONGEST_NAME
        && name.indexOf(0) < 0
        && Text.isWellFormed(name)
        && !name.matches("tableoid|ctid|[xc]m(in|ax)");
  }

  @Override
  public boolean definitionsCommit() {
    return false;
  }

  @Override
  public List<String> create(
      String table, List<NewColumn> columns, List<String> keys, @Nullable String description) {
    List<String> statements = new ArrayList<>();
    statements.add("CREATE TABLE " + table + elements(columns.stream().map(this::define), keys));
    statements.addAll(comment("TABLE " + table, description));
    columns.forEach(column -> statements.addAll(comment(table, column)));
    return statements;
  }

  @Override
  public List<String> add(String table, NewColumn column) {
    String addition = "ALTER TABLE " + table + " ADD COLUMN " + define(column);
    return Stream.concat(Stream.of(addition), comment(table, column).stream()).toList();
  }

  private String define(NewColumn column) {
    return quote(column.name())
        + switch (column.type()) {
          case STRING, ANY -> " text";
          case BOOLEAN -> " boolean";
          case INTEGER -> " bigint";
          case DECIMAL -> " numeric";
          case DOUBLE -> " double precision";
          case DATE -> " date";
          case TIME -> " time";
          case TIMESTAMP -> " timestamptz";
          case BYTES -> " bytea";
          // Unlike jsonb, it keeps the order of keys.
          case LIST, OBJECT -> " json";
        };
  }

  private List<String> comment(String table, NewColumn column) {
    return comment("COLUMN " + table + "." + quote(column.name()), column.description());
  }

  private static List<String> comment(String on, @Nullable String text) {
    return text == null ? List.of() : List.of("COMMENT ON " + on + " IS E" + Dialect.literal(text));
  }

  @Override
  public SqlType typeOf(ResultSetMetaData result, int column) throws SQLException {
    String name = result.getColumnTypeName(column);
    // Boxes alone are not separated by commas.
    boolean array = result.getColumnType(column) == Types.ARRAY && !name.equals("_box");
    Kind kind =
        switch (array ? name.substring(1) : name) {
          case "text", "varchar", "bpchar" -> Kind.TEXT;
          case "bool" -> Kind.BOOLEAN;
          case "int2", "int4", "int8", "smallserial", "serial", "bigserial", "oid" -> Kind.INTEGER;
          case "numeric" -> Kind.DECIMAL;
          case "float4" -> Kind.FLOAT;
          case "float8" -> Kind.DOUBLE;
          case "date" -> Kind.DATE;
          case "time" -> Kind.TIME;
          case "timestamp" -> Kind.LOCAL_TIMESTAMP;
          case "timestamptz" -> Kind.TIMESTAMP;
          case "bytea" -> Kind.BYTES;
          case "json", "jsonb" -> Kind.JSON;
          default -> Kind.OTHER;
        };
    int scale = result.getScale(column);
    // The driver reads a negative scale as if it had no sign.
    return new SqlType(
        kind,
        result.getPrecision(column),
        scale > LARGEST_SCALE ? scale - SCALE_RANGE : scale,
        array);
  }

  @Override
  public boolean isOneStatement(String sql) throws SQLException {
    return Parser.parseJdbcSql(sql, true, false, true, false, false).size() == 1;
  }

  @Override
  public ResultSet stream(java.sql.Connection jdbc, String query, int firstRows)
      throws SQLException {
    // A prepared statement would take the ? operators of JSON for parameters.
    Statement statement = jdbc.createStatement();
    statement.setEscapeProcessing(false);
    statement.setFetchSize(firstRows);
    return statement.executeQuery(query);
  }

  @Override
  public @Nullable Object read(ResultSet row, int column, SqlType type) throws SQLException {
    return type.type() == Type.BYTES
        ? SqlValues.bytes(row.getBytes(column))
        : row.getString(column);
  }

  @Override
  public void bind(PreparedStatement statement, int parameter, @Nullable Object value)
      throws SQLException {
    statement.setObject(parameter, value == null ? null : ArrayText.write(value), Types.OTHER);
  }

  /** The server has locked each of them, partitions too. */
  @Override
  public Set<TableName> tablesBehind(Database database, String query) {
    String locked =
        """
        SELECT nspname, relname FROM pg_locks
        JOIN pg_class c ON c.oid = relation JOIN pg_namespace n ON n.oid = relnamespace
        WHERE pid = pg_backend_pid() AND nspname NOT IN ('pg_catalog', 'information_schema')""";
    return database.rows(locked).stream()
        .map(row -> new TableName(row.get(0), row.get(1)))
        .collect(Collectors.toSet());
  }

  @Override
  public Fault faultOf(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    // A trigger's RAISE or ASSERT, or a value too large for an index.
    if (state.matches("P0001|P0004|54000")) {
      return Fault.ROW;
    }
    return state.matches("(53|57|58).*|55P03|25P03") ? Fault.OUTAGE : Dialect.standardFault(state);
  }

  @Override
  public String explain(SQLException error) {
    ServerErrorMessage said =
        error instanceof PSQLException own ? own.getServerErrorMessage() : null;
    if (said == null) {
      return String.valueOf(error.getMessage());
    }
    String detail = said.getDetail();
    return said.getMessage()
        + (detail == null || detail.startsWith("Failing row") ? "" : " (" + detail + ")");
  }
}
