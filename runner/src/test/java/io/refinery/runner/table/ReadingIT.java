package io.refinery.runner.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowCursor;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.connectors.table.Catalog;
import io.refinery.connectors.table.Database;
import io.refinery.connectors.table.TableName;
import io.refinery.connectors.table.TableSource;
import io.refinery.contracts.DataFailure;
import io.refinery.engine.row.Fields;
import io.refinery.testing.DatabaseServer;
import io.refinery.testing.DatabaseServer.Product;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReadingIT extends WithDatabase {
  private final TimeZone machineZone = TimeZone.getDefault();

  /** Its clocks skip 02:30 on 29 March 2026. */
  @BeforeEach
  void moveToBerlin() {
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
  }

  @AfterEach
  void moveBack() {
    TimeZone.setDefault(machineZone);
  }

  /** Takes lines of: SQL type, literal, type in a flow, JSON. They also survive a copy. */
  private void readsAs(String lines) {
    List<String[]> cases = lines.lines().map(line -> line.split(" +\\| +", -1)).toList();
    String columns =
        IntStream.range(0, cases.size())
            .mapToObj(i -> "c" + i + " " + cases.get(i)[0])
            .collect(joining(", ", " (id int, ", ")"));
    db.execute(
        "CREATE TABLE t" + columns,
        "CREATE TABLE copy" + columns,
        cases.stream()
            .map(each -> each[1])
            .collect(joining(", ", "INSERT INTO t VALUES (1, ", ")")),
        "INSERT INTO t (id) VALUES (2)");
    String values =
        IntStream.range(0, cases.size())
            .mapToObj(i -> ",\"c" + i + "\":" + cases.get(i)[3])
            .collect(joining());
    String nulls =
        IntStream.range(0, cases.size()).mapToObj(i -> ",\"c" + i + "\":null").collect(joining());
    List<String> expected = List.of("{\"id\":1" + values + "}", "{\"id\":2" + nulls + "}");
    assertThat(read("table: t")).isEqualTo(expected);
    assertThat(read("query: 'SELECT * FROM t ORDER BY id; -- all'")).isEqualTo(expected);
    assertThat(
            TableSource.table(connection(), "t").rowSchema().columns().stream()
                .skip(1)
                .map(column -> column.type().toString()))
        .containsExactlyElementsOf(cases.stream().map(each -> each[2]).toList());
    run("source: {connection: db, table: t}\ntargets: [{connection: db, table: copy}]");
    assertThat(rejects()).isEmpty();
    assertThat(read("table: copy")).isEqualTo(expected);
  }

  @Test
  void readsPostgreSqlTypesExactly() {
    open(
        Product.POSTGRESQL,
        "CREATE TYPE mood AS ENUM ('sad')",
        "CREATE DOMAIN price AS numeric(5, 2)");
    readsAs(
        """
        bigint | -9223372036854775808 | integer | -9223372036854775808
        numeric | 123456789012345678901234567890.10 | decimal | 123456789012345678901234567890.10
        numeric | 'NaN' | decimal | "NaN"
        numeric(5, -2) | 1200 | decimal | 1200
        price | 1.5 | decimal | 1.50
        real | 0.1 | double | 0.1
        float8 | '-Infinity' | double | "-Infinity"
        boolean | false | boolean | false
        date | '1500-02-28' | date | "1500-02-28"
        date | 'infinity' | date | "infinity"
        date | '0044-03-15 BC' | date | "0044-03-15 BC"
        time | '09:30:00.000001' | time | "09:30:00.000001"
        time | '24:00' | time | "24:00:00"
        timestamp | '2026-03-29 02:30:00.123456' | timestamp | "2026-03-29T02:30:00.123456Z"
        timestamptz | '2026-01-31 15:00:00.123456+05:30' | timestamp | "2026-01-31T09:30:00.123456Z"
        timestamptz | '-infinity' | timestamp | "-infinity"
        bytea | '\\x00ff' | bytes | "AP8="
        jsonb | '{"a": [1.50, null]}' | any | {"a":[1.50,null]}
        json | '"[1]"' | any | "[1]"
        int[] | '{{1,NULL},{3,4}}' | list | [[1,null],[3,4]]
        text[] | ARRAY['a "b"', 'NULL', '', '\\{,}'] | list | ["a \\"b\\"","NULL","","\\\\{,}"]
        bytea[] | ARRAY['\\x01'::bytea] | list | ["AQ=="]
        timestamptz[] | '{2026-01-31 09:30Z}' | list | ["2026-01-31T09:30:00Z"]
        mood[] | '{sad}' | list | ["sad"]
        mood | 'sad' | string | "sad"
        uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | string | "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
        interval | '1 day 2 hours' | string | "1 day 02:00:00"
        int4range | '[1,5)' | string | "[1,5)"
        timetz | '09:30+02' | string | "09:30:00+02"
        bit(3) | '101' | string | "101"
        point | '(1,2)' | string | "(1,2)"
        """);
  }

  @Test
  void readsMariaDbTypesExactly() {
    open(Product.MARIADB);
    readsAs(
        """
        int unsigned | 4000000000 | integer | 4000000000
        bigint unsigned | 18446744073709551615 | decimal | 18446744073709551615
        tinyint unsigned | 255 | integer | 255
        decimal(40, 2) | 123456789012345678901234567890.1 | decimal | 123456789012345678901234567890.10
        float | 1234567 | double | 1234567.0
        double | 0.1 | double | 0.1
        boolean | true | boolean | true
        bit(1) | 0 | boolean | false
        bit(9) | 257 | integer | 257
        bit(64) | 18446744073709551615 | decimal | 18446744073709551615
        year | 2026 | integer | 2026
        date | '1500-02-28' | date | "1500-02-28"
        date | '0000-00-00' | date | "0000-00-00"
        date | '2026-00-00' | date | "2026-00-00"
        time(6) | '09:30:00.000001' | time | "09:30:00.000001"
        time(3) | '09:30:00.012' | time | "09:30:00.012"
        time | '-838:59:59' | time | "-838:59:59"
        datetime(6) | '2026-03-29 02:30:00.123456' | timestamp | "2026-03-29T02:30:00.123456Z"
        datetime(3) | '1500-02-28 02:30:00.012' | timestamp | "1500-02-28T02:30:00.012Z"
        datetime | '0000-00-00 00:00:00' | timestamp | "0000-00-00 00:00:00"
        timestamp(6) NULL | '2026-01-31 09:30:00.123456' | timestamp | "2026-01-31T09:30:00.123456Z"
        blob | x'00ff' | bytes | "AP8="
        binary(2) | x'00ff' | bytes | "AP8="
        varchar(9) COLLATE utf8mb4_bin | 'é' | string | "é"
        json | '{"a": [1.50, null]}' | any | {"a":[1.50,null]}
        enum('a', 'b') | 'b' | string | "b"
        set('a', 'b') | 'a,b' | string | "a,b"
        uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | string | "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
        inet6 | '::1' | string | "::1"
        point | point(1, 2) | string | "000000000101000000000000000000f03f0000000000000040"
        """);
  }

  @Test
  void booleanOfMariaDbKeepsAnotherNumber() {
    open(Product.MARIADB, "CREATE TABLE t (b tinyint(1))", "INSERT INTO t VALUES (5)");
    assertThat(read("table: t")).containsExactly("{\"b\":5}");
    assertThat(
            run("source: {connection: db, table: t}\ntargets: [{connection: db, table: copy}]")
                .rejected())
        .isEqualTo(1);
  }

  @OnBoth
  void localTimestampCanBeGivenItsZone(Product product) {
    open(product);
    db.execute(
        "CREATE TABLE t (at " + either("timestamp", "datetime") + ")",
        "INSERT INTO t VALUES ('2026-01-31 09:30:00')");
    run(
        "source: {connection: db, table: t}\nsteps: [{op: convert, column: at, to: timestamp, zone: Asia/Tokyo}]\ntargets: [{file: out.jsonl}]");
    assertThat(lines("out.jsonl")).containsExactly("{\"at\":\"2026-01-31T00:30:00Z\"}");
  }

  @OnBoth
  void microsecondsAndUnsignedNumbersSurviveAvroAndParquet(Product product) {
    open(product);
    db.execute(
        either(
            "CREATE TABLE t (at timestamptz, n bigint, big numeric)",
            "CREATE TABLE t (at datetime(6), n int unsigned, big bigint unsigned)"),
        "INSERT INTO t VALUES ('2026-01-31 09:30:00.123456', 4000000000, 18446744073709551615)");
    for (String format : List.of("avro", "parquet")) {
      run("source: {connection: db, table: t}\ntargets: [{file: t." + format + "}]");
      run(
          "source: {file: t."
              + format
              + "}\ntargets: [{connection: db, table: copy, mode: recreate}]");
      assertThat(read("table: copy"))
          .containsExactly(
              "{\"at\":\"2026-01-31T09:30:00.123456Z\",\"n\":4000000000,\"big\":18446744073709551615}");
    }
  }

  @OnBoth
  void queryCannotWrite(Product product) {
    open(product, "CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)");
    db.execute(
        either(
            "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM t; SELECT 1'",
            "CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM t; RETURN 1; END"));
    for (String query :
        List.of(
            "DELETE FROM t RETURNING id",
            "DROP TABLE t",
            "SELECT 1; DELETE FROM t",
            "SELECT 1) a; COMMIT; SET SESSION TRANSACTION READ WRITE; DELETE FROM t; COMMIT; SELECT * FROM (SELECT 1",
            "WITH gone AS (DELETE FROM t RETURNING id) SELECT * FROM gone",
            "SELECT wipe()")) {
      assertThatThrownBy(
              () ->
                  run(
                      "source: {connection: other, query: '"
                          + query
                          + "'}\ntargets: [{file: out.csv}]"))
          .isInstanceOfAny(DataRefusal.class, DataFailure.class)
          .message()
          .containsPattern("(?i)one SELECT|read.only");
      assertThat(db.rows("SELECT * FROM t")).containsExactly("1");
    }
    assertThatThrownBy(() -> Database.forWriting(new JdbcConnection("db", Access.READ, db.url())))
        .hasMessageContaining("only for reading");
  }

  @Test
  void queryMayRepeatNamesAndUseQuestionMarks() {
    open(Product.POSTGRESQL);
    assertThat(read("query: \"SELECT ';' a, '{}'::jsonb ? 'k' AS a -- both\""))
        .containsExactly("{\"a\":\";\",\"a_2\":false}");
  }

  /** The rows would fill any heap, and take hours to come. */
  @OnBoth
  void givesTheFirstRowsWithoutFetchingTheRest(Product product) {
    open(product);
    String endless =
        either(
            "SELECT generate_series(1, 100000000000) n", "SELECT seq FROM seq_1_to_100000000000");
    try (RowCursor cursor = TableSource.query(connection(), endless).open()) {
      for (int row = 1; row <= 20_000; row++) {
        assertThat(((Fields) cursor.next()).value(0)).hasToString("" + row);
      }
    }
  }

  @OnBoth
  void browsesSchemasTablesAndColumns(Product product) {
    open(product);
    String schema = "Sales " + db.name();
    db.execute(
        "CREATE SCHEMA \"" + schema + "\"",
        "CREATE TABLE \"" + schema + "\".\"a.b\" (id int NOT NULL, name varchar(9))");
    try (Database database = Database.forReading(connection())) {
      Catalog catalog = new Catalog(database);
      assertThat(database.version()).containsIgnoringCase(product.name());
      assertThat(catalog.schemas()).contains(schema).doesNotContain("information_schema");
      TableName table = catalog.tables(schema).get(0);
      assertThat(
              catalog.columns(table).stream()
                  .map(column -> column.name() + " " + column.nullable()))
          .containsExactly("id false", "name true");
      assertThat(catalog.require(table.toString())).isEqualTo(table);
      assertThatThrownBy(() -> catalog.require(schema + ".\"a.bb\""))
          .hasMessageContaining("did you mean \"a.b\"");
    }
  }

  @OnBoth
  void passwordMayBeKeptApartFromTheUrl(Product product) {
    open(product);
    String url = db.url().replaceAll("&password=.*", "");
    JdbcConnection apart = new JdbcConnection("db", Access.READ, url, DatabaseServer.PASSWORD);
    assertThat(TableSource.query(apart, "SELECT 1 AS one").rowSchema().names())
        .containsExactly("one");
  }

  @Test
  void urlThatTheDriverCannotReadIsNotRepeated() {
    open(Product.POSTGRESQL);
    assertThatThrownBy(
            () -> Database.forReading(new JdbcConnection("db", Access.READ, db.url() + "%zz")))
        .isInstanceOf(DataRefusal.class)
        .message()
        .contains("%25")
        .doesNotContain(DatabaseServer.PASSWORD, "jdbc:");
  }

  @OnBoth
  void wrongPasswordIsExplainedWithoutBeingShown(Product product) {
    open(product);
    JdbcConnection wrong = new JdbcConnection("db", Access.READ, db.url() + "x");
    assertThatThrownBy(() -> Database.forReading(wrong))
        .hasNoCause()
        .message()
        .contains("connection \"db\"", DatabaseServer.USER)
        .doesNotContain(DatabaseServer.PASSWORD, "jdbc:");
  }
}
