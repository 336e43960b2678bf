package io.refinery.system.changes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.flow.Flow;
import io.refinery.runner.FileRun;
import io.refinery.system.harness.Servers;
import io.refinery.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Copies of tables with most of PostgreSQL's types, in each of Debezium's ways to send them. */
class DebeziumModesIT {
  private static final String OPEN_DOCUMENTS = "{op: parse_json, columns: [doc, docb]}";

  /** Each is named for its time.precision.mode, and between them they have all the other modes. */
  private enum Modes {
    ADAPTIVE("precise", "bytes", "numeric"),
    ADAPTIVE_TIME_MICROSECONDS("double", "base64", "string"),
    CONNECT("string", "hex", "numeric"),
    ISOSTRING("string", "base64-url-safe", "string"),
    MICROSECONDS("precise", "bytes", "string"),
    NANOSECONDS("double", "bytes", "numeric");

    final String decimal;
    final String binary;
    final String interval;

    Modes(String decimal, String binary, String interval) {
      this.decimal = decimal;
      this.binary = binary;
      this.interval = interval;
    }

    Map<String, String> settings() throws IOException {
      Map<String, String> settings = Guide.settings("A cleaned copy of a table");
      settings.put("table.include.list", "public.(typed|endless|large|large_full)");
      settings.put("event.converting.failure.handling.mode", "warn");
      settings.put("time.precision.mode", name());
      settings.put("decimal.handling.mode", decimal);
      settings.put("binary.handling.mode", binary);
      settings.put("interval.handling.mode", interval);
      return settings;
    }

    /** What the mode leaves of a column, in SQL. */
    String sent(String column) {
      return switch (column) {
        case "amount" -> decimal.equals("double") ? "amount::float8::text::numeric" : column;
        case "blob" ->
            switch (binary) {
              case "hex" -> "encode(blob, 'hex')";
              case "base64-url-safe" -> "translate(encode(blob, 'base64'), E'+/\\n', '-_')";
              default -> column;
            };
        case "clock" -> this == CONNECT ? "date_trunc('milliseconds', clock)::time" : column;
        case "stamp" -> this == CONNECT ? "date_trunc('milliseconds', stamp)" : column;
        case "span" ->
            interval.equals("numeric") ? "extract(epoch FROM span) * interval '1 s'" : column;
        case "zoned_clock" -> "zoned_clock AT TIME ZONE 'UTC'";
        default -> column;
      };
    }
  }

  private enum Encoding {
    JSON,
    AVRO,
    JSON_WITHOUT_SCHEMA
  }

  private static final Map<Modes, List<SourceRecord>> EVENTS = new EnumMap<>(Modes.class);
  private static TestDatabase database;

  @TempDir Path folder;

  @BeforeAll
  static void capture() throws IOException {
    database = TestDatabase.postgreSql();
    database.execute(script("tables"), Capture.MARKS, Capture.mark("snapshot"));
    List<Capture> captures = new ArrayList<>();
    try {
      for (Modes modes : Modes.values()) {
        EVENTS.put(modes, new CopyOnWriteArrayList<>());
        captures.add(new Capture(database, modes.settings(), EVENTS.get(modes)::addAll));
      }
      awaitMark(captures, "snapshot");
      database.execute(script("changes"), Capture.mark("changes"));
      awaitMark(captures, "changes");
    } finally {
      captures.parallelStream().forEach(Capture::close);
    }
  }

  static Stream<Arguments> withSchemas() {
    return Stream.of(Modes.values())
        .flatMap(
            modes ->
                Stream.of(Arguments.of(modes, Encoding.JSON), Arguments.of(modes, Encoding.AVRO)));
  }

  @ParameterizedTest
  @MethodSource("withSchemas")
  void aCopyHasEveryValueOfItsTable(Modes modes, Encoding encoding) throws IOException {
    String giveUnit =
        modes.interval.equals("numeric")
            ? ", {op: formula, column: span, expression: \"if(span is null, null, concat(span, ' us'))\"}"
            : "";
    assertThat(copy("typed", modes, encoding, "", OPEN_DOCUMENTS + giveUnit)).isEmpty();

    // Apicurio's converter puts a column's default in place of null.
    assertSameColumns(
        "typed",
        modes,
        columnsOf("typed").stream()
            .filter(name -> encoding == Encoding.JSON || !name.equals("note"))
            .toList());
  }

  @Test
  void anIntervalsMicrosecondsAreNotTakenForSeconds() throws IOException {
    assertThat(copy("typed", Modes.ADAPTIVE, Encoding.JSON, "", OPEN_DOCUMENTS))
        .isNotEmpty()
        .allMatch(line -> line.contains("has no unit"));
    assertThat(database.rows("SELECT DISTINCT span FROM copy")).containsExactly("NULL");
  }

  @ParameterizedTest
  @MethodSource("withSchemas")
  void aValueThatIsNotFiniteIsCopiedOrRejected(Modes modes, Encoding encoding) throws IOException {
    List<String> rejects = copy("endless", modes, encoding, "", "");

    assertThat(rejects).filteredOn(line -> line.contains("it is infinity")).hasSize(16);
    assertEndlessValuesAreTrue(rejects, modes);
  }

  @ParameterizedTest
  @CsvSource({"ADAPTIVE, JSON", "ADAPTIVE, AVRO", "CONNECT, AVRO", "ISOSTRING, JSON"})
  void anUnchangedLargeValueNeedsTheFullReplicaIdentity(Modes modes, Encoding encoding)
      throws IOException {
    String open = "{op: parse_json, column: docb}";
    assertThat(copy("large_full", modes, encoding, "", open)).isEmpty();
    assertSameColumns("large_full", modes, columnsOf("large_full"));

    assertThat(copy("large", modes, encoding, "", open))
        .hasSizeGreaterThanOrEqualTo(6)
        .allMatch(line -> line.contains("REPLICA IDENTITY FULL"));
    // Where Debezium has no placeholder for a type, it sends null.
    assertThat(
            database.rows(
                """
                SELECT id FROM copy JOIN large USING (id)
                WHERE to_jsonb(copy) - 'edits' - 'blob' <> to_jsonb(large) - 'edits' - 'blob'
                    AND jsonb_strip_nulls(to_jsonb(copy) - 'edits' - 'id') <> '{}'
                  OR length(copy.blob) < length(large.blob)"""))
        .isEmpty();
  }

  @Test
  void theRecipeForEventsWithoutASchemaGivesTheDeclaredTypes() throws IOException {
    assertThat(Guide.settings("Without a schema"))
        .containsEntry("time.precision.mode", "isostring")
        .containsEntry("decimal.handling.mode", Modes.ISOSTRING.decimal);
    String dates = "day: date, stamp: timestamp, stamp3: timestamp, instant: timestamp";
    String declared = ", columns: {%s, amount: decimal%s}";

    assertThat(
            copy(
                "typed",
                Modes.ISOSTRING,
                Encoding.JSON_WITHOUT_SCHEMA,
                declared.formatted(dates, ", price: decimal, clock: time, clock3: time"),
                OPEN_DOCUMENTS + ", {op: drop, columns: [bits, blob]}"))
        .isEmpty();
    assertSameColumns(
        "typed",
        Modes.ISOSTRING,
        columnsOf("typed").stream().filter(name -> !name.matches("bits|blob")).toList());

    assertEndlessValuesAreTrue(
        copy(
            "endless",
            Modes.ISOSTRING,
            Encoding.JSON_WITHOUT_SCHEMA,
            declared.formatted(dates, ""),
            ""),
        Modes.ISOSTRING);
  }

  @Test
  void underTheRecipeDebeziumStopsAtAValueThatItWouldSendAsNull() throws IOException {
    Map<String, String> settings = Guide.settings("A cleaned copy of a table");
    settings.put("table.include.list", "public.endless");

    try (Capture capture = new Capture(database, settings, batch -> {})) {
      await().atMost(Servers.PATIENCE).until(() -> capture.failure() != null);
      assertThat(capture.failure()).hasStackTraceContaining("public.endless.amount");
    }
  }

  private static void assertEndlessValuesAreTrue(List<String> rejects, Modes modes) {
    // In its precise mode, Debezium sends null for a numeric that is not finite.
    String lost = modes.decimal.equals("precise") ? " WHERE id % 20 > 2" : "";
    assertThat(database.rows("SELECT * FROM endless"))
        .hasSize(rejects.size() + database.rows("SELECT id FROM copy").size())
        .containsAll(database.rows("SELECT * FROM copy" + lost));
    assertThat(database.rows("SELECT measure FROM copy")).contains("NaN", "Infinity", "-Infinity");
  }

  private static void assertSameColumns(String table, Modes modes, List<String> columns) {
    SoftAssertions.assertSoftly(
        softly -> {
          for (String column : columns) {
            String query = "SELECT id, (%s)::text AS value FROM %s ORDER BY id";
            softly
                .assertThat(database.rows(query.formatted(comparable(column), "copy")))
                .as(column)
                .isEqualTo(database.rows(query.formatted(comparable(modes.sent(column)), table)));
          }
        });
  }

  /** A json column keeps its blanks, which a flow does not. */
  private static String comparable(String column) {
    return column.equals("doc") ? "doc::jsonb" : column;
  }

  private static List<String> columnsOf(String table) {
    return database.rows(
        "SELECT column_name FROM information_schema.columns WHERE table_name = '" + table + "'");
  }

  /** Runs a table's events into a new table like it, and gives the rejects. */
  private List<String> copy(
      String table, Modes modes, Encoding encoding, String ofSource, String steps)
      throws IOException {
    database.execute(
        "DROP TABLE IF EXISTS copy", "CREATE TABLE copy (LIKE " + table + " INCLUDING INDEXES)");
    if (!modes.sent("blob").equals("blob") && !table.equals("endless")) {
      database.execute("ALTER TABLE copy ALTER blob TYPE text");
    }
    String flow =
        """
        name: copy
        source: {file: %s, envelope: debezium%s}
        steps: [%s]
        targets: [{connection: db, table: copy, mode: upsert, keys: [id]}]
        """
            .formatted(writeEvents(table, modes, encoding).getFileName(), ofSource, steps);
    Path rejects = folder.resolve(table + ".rejects.jsonl");
    new FileRun(
            Flow.parse(flow),
            folder.resolve("flow.yaml"),
            null,
            null,
            rejects,
            Map.of(),
            Connections.in(Map.of("REFINERY_CONNECTION_DB", database.url())))
        .execute(note -> {}, note -> {});
    return Files.readAllLines(rejects);
  }

  private Path writeEvents(String table, Modes modes, Encoding encoding) throws IOException {
    List<SourceRecord> events =
        EVENTS.get(modes).stream().filter(event -> event.topic().endsWith("." + table)).toList();
    if (encoding == Encoding.AVRO) {
      Converters.writeAvro(events, folder.resolve("events.avro"));
      return folder.resolve("events.avro");
    }
    Converters json =
        Converters.json(
            encoding == Encoding.JSON
                ? Guide.settings("A cleaned copy of a table")
                : Guide.settings("A cleaned copy of a table", "Without a schema"));
    return Files.write(
        folder.resolve("events.jsonl"),
        events.stream()
            .map(event -> json.convert(event).value())
            .map(value -> value == null ? "null" : new String(value, UTF_8))
            .toList());
  }

  private static void awaitMark(List<Capture> captures, String mark) {
    await()
        .atMost(Servers.PATIENCE)
        .until(() -> captures.stream().allMatch(capture -> capture.hasPassed(mark)));
  }

  private static String script(String name) throws IOException {
    return Files.readString(Path.of("src/test/resources/debezium", name + ".sql"));
  }
}
