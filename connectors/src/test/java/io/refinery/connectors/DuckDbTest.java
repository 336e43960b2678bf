package io.refinery.connectors;

import static io.refinery.connectors.Written.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.value.Bytes;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parquet between Refinery and another implementation of it, both ways. */
class DuckDbTest {
  private static Connection duck;

  @TempDir Path folder;

  @BeforeAll
  static void open() throws SQLException {
    duck = DriverManager.getConnection("jdbc:duckdb:");
    query("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
  }

  @AfterAll
  static void close() throws SQLException {
    duck.close();
  }

  @Test
  void readsRefinerysParquetWithTheSameValuesAndTypes() throws SQLException {
    Path file =
        Written.write(
            folder.resolve("out.parquet"),
            List.of(
                object(
                    "Größe in €",
                    "Zoë",
                    "yes",
                    true,
                    "n",
                    Long.MIN_VALUE,
                    "price",
                    new BigDecimal("-1.50"),
                    "wide",
                    new BigDecimal("-12345678901234567890.123456789"),
                    "real",
                    0.1,
                    "day",
                    LocalDate.of(2026, 1, 31),
                    "clock",
                    LocalTime.of(9, 30, 0, 123_456_000),
                    "at",
                    Instant.parse("2026-01-31T09:30:00.123456Z"),
                    "raw",
                    new Bytes(new byte[] {65, 0}),
                    "items",
                    Arrays.asList(
                        object("sku", "a", "sizes", List.of(1L, 2L)),
                        null,
                        object("sizes", List.of()))),
                Map.of()));

    assertThat(
            query("SELECT column_name || ' ' || column_type FROM (DESCRIBE FROM '" + file + "')"))
        .containsExactly(
            "Größe in € VARCHAR",
            "yes BOOLEAN",
            "n BIGINT",
            "price DECIMAL(18,2)",
            "wide DECIMAL(38,9)",
            "real DOUBLE",
            "day DATE",
            "clock TIME",
            "at TIMESTAMP WITH TIME ZONE",
            "raw BLOB",
            "items STRUCT(sku VARCHAR, sizes BIGINT[])[]");
    assertThat(query("SELECT concat_ws('|', *COLUMNS(*)) FROM '" + file + "'"))
        .containsExactly(
            "Zoë|true|-9223372036854775808|-1.50|-12345678901234567890.123456789|0.1|2026-01-31|09:30:00.123456"
                + "|2026-01-31 09:30:00.123456+00|A\\x00|[{'sku': a, 'sizes': [1, 2]}, NULL, {'sku': NULL, 'sizes': []}]",
            "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          (-7)::INTEGER                               | -7                                     | INTEGER
          255::UTINYINT                               | 255                                    | BIGINT
          4000000000::UINTEGER                        | 4000000000                             | BIGINT
          18446744073709551615::UBIGINT               | 18446744073709551615                   | DECIMAL(20,0)
          0.1::FLOAT                                  | 0.1                                    | FLOAT
          (-1.5)::DECIMAL(4,2)                        | -1.50                                  | DECIMAL(4,2)
          (-1.5)::DECIMAL(30,3)                       | -1.500                                 | DECIMAL(30,3)
          '1969-12-31 23:59:59.5'::TIMESTAMP_MS       | "1969-12-31T23:59:59.500Z"             | TIMESTAMP
          '2026-01-31 09:30:00.123456789'::TIMESTAMP_NS | "2026-01-31T09:30:00.123456789Z"     | TIMESTAMP_NS
          '09:30:00.123456789'::TIME_NS               | "09:30:00.123456789"                   | TIME_NS
          'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::UUID | "f81d4fae-7dec-11d0-a765-00a0c91e6bf6" | UUID
          'b'::ENUM('a', 'b')                         | "b"                                    | VARCHAR
          '{"a": [1, "x"]}'::JSON                     | {"a":[1,"x"]}                          | JSON
          INTERVAL '14 months 3 days 2 seconds'       | {"months":14,"days":3,"milliseconds":2000} | STRUCT("months" BIGINT, "days" BIGINT, "milliseconds" BIGINT)
          [[1, NULL], NULL, []]                       | [[1,null],null,[]]                     | INTEGER[][]
          MAP {1: {'x': ['a']}, 2: NULL}              | {"1":{"x":["a"]},"2":null}             | MAP(VARCHAR, STRUCT(x VARCHAR[]))
          """)
  void writesTypesThatRefineryReadsAndPassesOn(String literal, String json, String typeOfCopy)
      throws SQLException {
    Path file = folder.resolve("in.parquet");
    query("COPY (SELECT " + literal + " AS v UNION ALL SELECT NULL) TO '" + file + "'");
    Path copy = Written.copy(file, folder.resolve("copy.parquet"));

    assertThat(Read.of(file, "").rows()).containsExactly("{\"v\":" + json + "}", "{\"v\":null}");
    assertThat(Read.of(copy, "").rows()).isEqualTo(Read.of(file, "").rows());
    assertThat(Read.of(Written.copy(file, folder.resolve("copy.avro")), "").rows())
        .isEqualTo(Read.of(file, "").rows());
    assertThat(query("SELECT column_type FROM (DESCRIBE FROM '" + copy + "')"))
        .containsExactly(typeOfCopy);
  }

  @ParameterizedTest
  @CsvSource({
    "uncompressed, V1",
    "snappy, V2",
    "gzip, V1",
    "zstd, V2",
    "brotli, V1",
    "lz4_raw, V2"
  })
  void findsNoDifferenceAfterACopyOfManyRowGroups(String codec, String version)
      throws SQLException {
    Path file = folder.resolve("in.parquet");
    query(
        ("COPY (SELECT i, i / 7 AS d, 'n' || i AS s, nullif(i %% 5, 0) AS k, range(i %% 4) AS l FROM range(5000) t(i))"
                + " TO '%s' (COMPRESSION %s, PARQUET_VERSION %s, ROW_GROUP_SIZE 2048)")
            .formatted(file, codec, version));
    Path copy = Written.copy(file, folder.resolve("copy.parquet"));

    assertThat(
            query("SELECT count(*) FROM (FROM '" + file + "' INTERSECT ALL FROM '" + copy + "')"))
        .containsExactly("5000");
  }

  @Test
  void writesBytesThatAreTextOnlyIfDeclaredSo() throws SQLException {
    Path file = folder.resolve("in.parquet");
    query("COPY (SELECT 'abc'::BLOB AS v) TO '" + file + "'");

    assertThat(Read.of(file, "").notes()).contains("columns: {\"v\": string}");
    assertThat(Read.of(file, "columns: {v: string}"))
        .isEqualTo(new Read(List.of("{\"v\":\"abc\"}"), List.of(), ""));
  }

  private static List<String> query(String sql) throws SQLException {
    List<String> texts = new ArrayList<>();
    try (Statement statement = duck.createStatement()) {
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          texts.add(rows.getString(1));
        }
      }
    }
    return texts;
  }
}
