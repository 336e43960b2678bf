package io.refinery.connectors.table;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.connectors.table.SqlType.Kind;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Text;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MariaDB. */
public final class MariaDb implements Dialect {
  private static final String THE_TABLE = " WHERE table_schema = ? AND table_name = ?";
  private static final int LONGEST_NAME = 64;
  private static final int LONGEST_COMMENT = 1024;
  private static final int LARGEST_SCALE = 38;
  // An index holds 3,072 bytes: four for each character, and up to 32 for a key of another type.
  private static final int KEY_CHARACTERS = 768;
  private static final int OTHER_KEY_CHARACTERS = 8;
  // A value cut short or without a default, text that a column's character set lacks, a row too
  // large or without a partition, a geometry that is none.
  private static final Set<Integer> ROW_ERRORS = Set.of(1265, 1364, 1267, 1977, 1118, 1526, 1416);
  // A full disk, too many connections, shutdown, a lock's timeout, read-only mode, a killed
  // session.
  private static final Set<Integer> OUTAGES =
      Set.of(1021, 1114, 1040, 1053, 1205, 1290, 1317, 1927);

  @Override
  public String title() {
    return "MariaDB";
  }

  @Override
  public String urlPrefix() {
    return "jdbc:mariadb:";
  }

  @Override
  public int usualPort() {
    return 3306;
  }

  @Override
  public Set<String> systemSchemas() {
    return Set.of("information_schema", "mysql", "performance_schema", "sys");
  }

  /** Without it, a look for a table would find it in any of the server's databases. */
  @Override
  public Map<String, String> optionsForCatalogs() {
    return Map.of("nullDatabaseMeansCurrent", "true");
  }

  @Override
  public List<String> safeOptions(String url) {
    return List.of(
        "user",
        "sslMode",
        "allowPublicKeyRetrieval",
        "connectTimeout",
        "socketTimeout",
        "tcpKeepAlive",
        "useCompression");
  }

  @Override
  public boolean spansDatabases() {
    return true;
  }

  @Override
  public String defaultSchema(String url, String database) {
    return database;
  }

  @Override
  public String bytesType() {
    return "longblob";
  }

  @Override
  public String ownTableOptions() {
    return " engine InnoDB charset utf8mb4";
  }

  @Override
  public java.sql.Connection connect(JdbcConnection connection) throws SQLException {
    // Otherwise the driver logs each row that is refused.
    System.setProperty("mariadb.logging.disable", "true");
    // Only the binary protocol of prepared statements gives all the digits of a FLOAT.
    String fixed =
        "useServerPrepStmts=true&useBulkStmts=false&useAffectedRows=false&allowMultiQueries=false"
            + "&allowLocalInfile=false&tinyInt1isBit=true&transformedBitIsBoolean=false"
            + "&yearIsDateType=false&dumpQueriesOnException=false";
    return requireNonNull(
        new org.mariadb.jdbc.Driver()
            .connect(Dialect.withOptions(connection.url(), fixed), connection.credentials()));
  }

  @Override
  public List<String> begin(Access access) {
    String shared = "SET time_zone = '+00:00', lock_wait_timeout = 300, wait_timeout = 604800, ";
    // The server gives up on a client that is busy refining, unless told to wait.
    return access == Access.READ
        ? List.of(
            shared + "net_write_timeout = 86400",
            "SET SESSION TRANSACTION READ ONLY",
            "START TRANSACTION READ ONLY")
        : List.of(
            shared + "sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'");
  }

  @Override
  public String sql(Question question) {
    return switch (question) {
      case IDENTITY -> "SELECT concat_ws(' ', @@hostname, @@port, @@datadir)";
      case LARGEST_ROW -> "SELECT @@max_allowed_packet * 15 DIV 16";
      case SCHEMAS -> "SELECT schema_name FROM information_schema.schemata ORDER BY 1";
      case SEARCH_PATH -> "SELECT database() FROM dual WHERE database() IS NOT NULL";
      case TABLES ->
          "SELECT table_name FROM information_schema.tables WHERE table_schema = ? ORDER BY 1";
      case COLUMNS ->
          """
          SELECT column_name, column_type, is_nullable = 'YES',
            column_default IS NOT NULL OR extra LIKE '%auto_increment%',
            is_generated <> 'NEVER', column_comment
          FROM information_schema.columns"""
              + THE_TABLE
              + " ORDER BY ordinal_position";
      case INDEXED ->
          "SELECT column_name FROM information_schema.statistics"
              + THE_TABLE
              + " AND seq_in_index = 1";
      case DEPENDENTS ->
          """
          SELECT table_name, delete_rule NOT IN ('RESTRICT', 'NO ACTION')
          FROM information_schema.referential_constraints
          WHERE BINARY unique_constraint_schema = ? AND BINARY referenced_table_name = ?
            AND (constraint_schema, table_name) <> (unique_constraint_schema, referenced_table_name)""";
      case IRREVERSIBLE ->
          """
          SELECT coalesce(concat('stored by ', t.engine), 'a view') FROM information_schema.tables t
          LEFT JOIN information_schema.engines e ON e.engine = t.engine"""
              + THE_TABLE
              + " AND NOT e.savepoints <=> 'YES'";
    };
  }

  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  public boolean allowsName(String name) {
    return !name.isEmpty()
        && name.length() <= LONGEST_NAME
        && !Character.isWhitespace(name.charAt(name.length() - 1))
        && name.chars().noneMatch(c -> c == 0 || Character.isSurrogate((char) c));
  }

  @Override
  public boolean definitionsCommit() {
    return true;
  }

  /** The collation keeps keys apart that differ in case, accents or spaces at the end. */
  @Override
  public List<String> create(
      String table, List<NewColumn> columns, List<String> keys, @Nullable String description) {
    int keyLength = KEY_CHARACTERS / Math.max(1, keys.size());
    int room = Math.min(keyLength, KEY_CHARACTERS - OTHER_KEY_CHARACTERS * keys.size());
    Stream<String> defined =
        columns.stream().map(column -> define(column, keys.contains(column.name()) ? room : 0));
    return List.of(
        "CREATE TABLE "
            + table
            + elements(defined, keys)
            + " ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin"
            + comment(description));
  }

  @Override
  public List<String> add(String table, NewColumn column) {
    return List.of("ALTER TABLE " + table + " ADD COLUMN " + define(column, 0));
  }

  private String define(NewColumn column, int keyLength) {
    String type =
        switch (column.type()) {
          case STRING, ANY ->
              keyLength > 0 ? "VARCHAR(" + keyLength + ")" : "LONGTEXT COLLATE utf8mb4_nopad_bin";
          case BOOLEAN -> "BOOLEAN";
          case INTEGER -> "BIGINT";
          case DECIMAL -> "DECIMAL(65, " + Math.min(column.scale(), LARGEST_SCALE) + ")";
          case DOUBLE -> "DOUBLE";
          case DATE -> "DATE";
          case TIME -> "TIME(6)";
          case TIMESTAMP -> "DATETIME(6)";
          case BYTES -> keyLength > 0 ? "VARBINARY(" + keyLength + ")" : "LONGBLOB";
          case LIST, OBJECT -> "JSON";
        };
    return quote(column.name()) + " " + type + comment(column.description());
  }

  private static String comment(@Nullable String text) {
    if (text == null) {
      return "";
    }
    String kept = text.substring(0, Math.min(text.length(), LONGEST_COMMENT));
    return " COMMENT " + Dialect.literal(kept.replaceAll("[^\\x00-\\uD7FF\\uE000-\\uFFFF]", "?"));
  }

  @Override
  public SqlType typeOf(ResultSetMetaData result, int column) throws SQLException {
    String name = Text.upper(result.getColumnTypeName(column));
    int size = Math.max(0, result.getPrecision(column));
    Kind kind =
        switch (name.replace(" UNSIGNED", "")) {
          case "CHAR", "VARCHAR", "TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT" -> Kind.TEXT;
          case "BOOLEAN" -> Kind.BOOLEAN;
          case "BIT" -> size == 1 ? Kind.BOOLEAN : size < Long.SIZE ? Kind.INTEGER : Kind.DECIMAL;
          case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER", "YEAR" -> Kind.INTEGER;
          case "BIGINT" -> name.endsWith("UNSIGNED") ? Kind.DECIMAL : Kind.INTEGER;
          case "DECIMAL" -> Kind.DECIMAL;
          case "FLOAT" -> Kind.FLOAT;
          case "DOUBLE" -> Kind.DOUBLE;
          case "DATE" -> Kind.DATE;
          case "TIME" -> Kind.TIME;
          case "DATETIME" -> Kind.LOCAL_TIMESTAMP;
          case "TIMESTAMP" -> Kind.TIMESTAMP;
          case "BINARY" -> Kind.FIXED_BYTES;
          case "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB" -> Kind.BYTES;
          case "JSON" -> Kind.JSON;
          default ->
              name.matches("GEOMETRY.*|.*(POINT|LINESTRING|POLYGON)") ? Kind.GEOMETRY : Kind.OTHER;
        };
    return new SqlType(kind, size, result.getScale(column), false);
  }

  /** The server refuses more, as the connection does not allow them. */
  @Override
  public boolean isOneStatement(String sql) {
    return true;
  }

  @Override
  public ResultSet stream(java.sql.Connection jdbc, String query, int firstRows)
      throws SQLException {
    PreparedStatement statement = jdbc.prepareStatement(query);
    statement.setFetchSize(firstRows);
    return statement.executeQuery();
  }

  @Override
  public @Nullable Object read(ResultSet row, int column, SqlType type) throws SQLException {
    if (type.type() == Type.BYTES) {
      return SqlValues.bytes(row.getBytes(column));
    } else if (type.kind() == Kind.GEOMETRY) {
      byte[] shape = row.getBytes(column);
      return shape == null ? null : HexFormat.of().formatHex(shape);
    } else if (type.type() == Type.DATE
        || type.type() == Type.TIME
        || type.type() == Type.TIMESTAMP) {
      MariaDbDates.Stored date = row.getObject(column, MariaDbDates.Stored.class);
      return date == null ? null : date.text();
    }
    String text = row.getString(column);
    if (text == null || type.type() == Type.STRING) {
      return text;
    } else if (text.startsWith("b'")) {
      return new BigInteger("0" + text.substring(2, text.length() - 1), 2).toString();
    }
    return text;
  }

  @Override
  public void bind(PreparedStatement statement, int parameter, @Nullable Object value)
      throws SQLException {
    statement.setObject(parameter, value instanceof Bytes bytes ? bytes.array() : value);
  }

  @Override
  public Set<TableName> tablesBehind(Database database, String query) {
    return NamedTables.behind(database, query);
  }

  @Override
  public Fault faultOf(SQLException error) {
    if (ROW_ERRORS.contains(error.getErrorCode())) {
      return Fault.ROW;
    }
    return OUTAGES.contains(error.getErrorCode())
        ? Fault.OUTAGE
        : Dialect.standardFault(String.valueOf(error.getSQLState()));
  }

  @Override
  public String explain(SQLException error) {
    return String.valueOf(error.getMessage()).replaceAll("^(\\(conn=\\d+\\) )+| at row \\d+$", "");
  }
}
