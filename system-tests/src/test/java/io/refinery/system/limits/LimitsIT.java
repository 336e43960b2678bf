package io.refinery.system.limits;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Up;
import io.refinery.testing.DatabaseServer.Product;
import io.refinery.testing.Installation;
import io.refinery.testing.Needs;
import io.refinery.testing.TestDatabase;
import io.refinery.testing.TestTopics;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Passes each limit of docs/reference/limits.md, in the page's order, with the server and each
 * command held to a small heap. The answer has to name the limit. The timeouts only end a case that
 * hangs.
 */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LimitsIT {
  private static final int MIB = 1 << 20;
  private static final String ROW = "{'a':1}";
  private static final String TEXT = "{'a':'x'}";
  private static final String JSON_FILE = "{file: out.jsonl}";
  private static final String REJECT_ALL = "{op: convert, column: a, to: integer}";

  @TempDir private static Path folder;
  private static TestDatabase warehouse;
  private static Up up;
  private static Trials to;
  private static ProcessHandle service;

  @BeforeAll
  static void start() throws IOException {
    Installation refinery =
        Built.briefly(folder)
            .with("REFINERY_SERVICE_JAVA_OPTS=-Xmx" + Trials.HEAP + " -XX:+ExitOnOutOfMemoryError");
    if (Product.POSTGRESQL.isInstalled()) {
      warehouse = TestDatabase.postgreSql();
      refinery = refinery.with("REFINERY_CONNECTION_WAREHOUSE=" + warehouse.url());
    }
    up = new Up(refinery, "up");
    to = new Trials(up);
    service = up.child("service");
  }

  @AfterAll
  static void stopAServerThatNeverRanOutOfMemory() {
    boolean isAlive = service.isAlive();
    up.close();
    assertThat(isAlive).as("the first service still runs").isTrue();
  }

  @Limit("A flow's text")
  void refusesALongFlow() {
    assertThat(to.publish("description: " + "x".repeat(300_000)).toString()).contains("256 KiB");
  }

  @Limit("A flow's sources")
  void refusesTooManySources() {
    String flow = "{name: many, sources: {" + numbered(51, "s%d: {topic: t%d}", ",") + "}}";
    assertThat(to.api("PUT", "flows/many", flow).toString()).contains("50 sources");
  }

  @Limit("The different ways")
  void refusesTooManyWays() throws Exception {
    String twoWays =
        "{op: trim, column: a, id: a%1$d, input: m%1$d}, {op: trim, column: a, id: b%1$d, input: m%1$d}, {op: trim, column: a, id: m%2$d, input: [a%1$d, b%1$d]}";
    String forks =
        IntStream.range(0, 10).mapToObj(n -> twoWays.formatted(n, n + 1)).collect(joining(","));
    assertThat(to.run(to.file("jsonl", TEXT), JSON_FILE, "{op: trim, column: a, id: m0}", forks))
        .contains("1,000 different ways");
  }

  @Limit("A flow's monitors")
  void refusesTooManyMonitors() {
    String monitors = numbered(51, "{type: silence, id: m%d}", ",");
    assertThat(to.publish("monitors: [" + monitors + "]").toString()).contains("50 monitors");
  }

  @Limit("Topics that are profiled")
  @Tag("long")
  @Timeout(900)
  void refusesToProfileAnotherTopic() throws Exception {
    JsonNode answer = null;
    for (int n = 0; n <= 200; n++) {
      up.kafka().create("profiled-" + n, 1, Map.of());
      answer = to.api("PUT", "topics/profiled-" + n + "/profile", "");
    }
    for (int n = 0; n < 200; n++) {
      to.api("DELETE", "topics/profiled-" + n + "/profile", "");
    }
    assertThat(answer.toString()).contains("200 topics");
  }

  @Limit("A draft")
  void refusesALargeDraft() {
    var draft = Map.of("base", 0, "flow", "x".repeat(300_000), "extras", Map.of());
    assertThat(to.api("PUT", "projects/default/drafts/large", draft).toString())
        .contains("256 KiB");
  }

  @Limit("The editor's sample")
  void samplesALongFile() throws Exception {
    assertThat(to.sheet(to.file("csv", ones(1_000_000))).path("sample").toString())
        .contains("\"records\":10000,\"whole\":false");
  }

  @Limit("Nesting")
  void rejectsADeepRecord() throws Exception {
    assertThat(to.row("{'a':1}\n{'a':" + nested(100_000) + "}"))
        .contains("nested past the limit of 100");
  }

  @Limit("Nesting")
  void refusesADeepFlow() {
    assertThat(to.api("PUT", "flows/deep", "steps: " + nested(100_000)).toString())
        .contains("nested past the limit of 100");
  }

  @Limit("Nesting")
  void refusesADeepExpression() throws Exception {
    assertThat(to.formula("(".repeat(50_000) + "n" + ")".repeat(50_000)))
        .contains("more than 100 levels");
  }

  @Limit("Operators in a chain")
  void refusesALongChain() throws Exception {
    assertThat(to.formula("n" + "+n".repeat(50_000))).contains("more than 300 operators");
  }

  @Limit("A script")
  void stopsAnEndlessScript() throws Exception {
    assertThat(to.row(ROW, "{op: script, code: 'function transform(row) { for (;;); }'}"))
        .contains("limit of 1s");
  }

  @Limit("A script")
  void stopsAGreedyScript() throws Exception {
    String code =
        "function transform(row) { const all = []; for (;;) all.push(new Array(1e6).fill(1)); }";
    assertThat(to.row(ROW, "{op: script, time: 60s, code: '" + code + "'}"))
        .contains("limit of 128");
  }

  @Limit("The steps of a block")
  void refusesALongBlock() {
    String block =
        "{name: long, description: Long., technology: steps, code: [%s]}"
            .formatted(numbered(101, "{op: trim, column: a}", ","));
    assertThat(to.api("PUT", "projects/default/blocks/long", block).toString())
        .contains("100 steps");
  }

  @Limit("A pattern")
  void refusesALongPattern() throws Exception {
    String pattern = "((abcdefghijklmnopqrst){30}){30}";
    assertThat(to.row(TEXT, "{op: extract, column: a, into: b, pattern: '" + pattern + "'}"))
        .containsPattern("10,?000 characters");
  }

  @Limit("Text that a function")
  void makesNoLongerText() throws Exception {
    assertThat(to.formula("pad_left(a, 2000000000, a)")).containsPattern("16,?777,?216 characters");
  }

  @Limit("Each text given to")
  void comparesNoLongerTexts() throws Exception {
    assertThat(to.formula("edit_distance(pad_left(a, 1000000, a), pad_left(a, 999999, a))"))
        .containsPattern("5,?000 characters");
  }

  @Limit("A row of a file")
  void rejectsALongRowOfAFile() throws Exception {
    assertThat(to.run(to.file("jsonl", ROW + "\n{'a':'", 600, 'x', "'}\n"), JSON_FILE))
        .contains("16 MiB");
  }

  @Limit("The files of a folder")
  void refusesAFolderOfTooManyFiles() throws Exception {
    Path many = Files.createDirectory(to.workspace.resolve("many"));
    for (int n = 0; n <= 10_000; n++) {
      Files.writeString(many.resolve(n + ".csv"), "a\n1\n");
    }
    assertThat(to.run(many, JSON_FILE)).contains("more than 10,000 files");
    // Other trials list the workspace.
    Utils.delete(many.toFile());
  }

  @Limit("A target's partitions")
  void refusesTooManyPartitions() throws Exception {
    Path file = to.file("csv", "a,b\n" + numbered(10_001, "%d,x", "\n"));
    assertThat(to.run(file, "{file: parted, format: csv, partition_by: [a]}"))
        .contains("more than 10,000 partitions");
  }

  @Limit("The topics that the sources")
  void refusesTooManyTopics() {
    String flow =
        "{name: wide, source: {topics: [%s]}, targets: [{topic: wide}]}"
            .formatted(numbered(501, "t%d", ","));
    assertThat(to.api("PUT", "flows/wide", flow).toString()).contains("the limit is 500");
  }

  @Limit("A record of a source topic")
  void rejectsALargeSourceRecord() throws Exception {
    assertThat(to.stream("{'a':'" + "x".repeat(9 * MIB) + "'}", "")).contains("limit is 8388608");
  }

  @Limit("A record written to a topic")
  void rejectsARowThatItsTopicWouldRefuse() throws Exception {
    assertThat(to.stream(ROW, steps(text(2 * MIB)))).contains("1048588");
  }

  @Limit("A row for a table or file sink")
  void rejectsALargeRowForASink() throws Exception {
    assertThat(to.stream(ROW, steps(text(9 * MIB)) + ", targets: [{file: sunk.jsonl}]"))
        .contains("a sink takes 8388608");
  }

  @Limit("The refused rows of one record")
  void keepsNoMoreRefusedRows() throws Exception {
    Needs.that(warehouse != null, "PostgreSQL (postgresql)");
    warehouse.execute("create table narrow (a bigint check (a < 0), b text)");
    String keys =
        steps("{op: explode, column: a}", text(300_000))
            + ", targets: [{connection: warehouse, table: narrow}]";
    String flow = to.rejecting(List.of("{'a':[1,2,3]}"), 1, keys);
    try (TestTopics topics = new TestTopics(up.bootstrap())) {
      topics.read("refinery.rejects." + flow, 3);
    }
    to.api("POST", "flows/" + flow + "/rejects/replay", "");
    assertThat(to.groups(flow).toString()).contains("cannot be replayed");
  }

  @Limit("A row at a keyed step")
  void rejectsALargeRowAtAKeyedStep() throws Exception {
    assertThat(to.stream(ROW, steps(text(11 * MIB), "{op: deduplicate, column: a, within: 1h}")))
        .contains("10420224");
  }

  @Limit("The matches of one row")
  void rejectsARowWithTooManyMatches() throws Exception {
    String dataset = to.dataset("a,b\n" + "x,1\n".repeat(100_001));
    assertThat(to.row(TEXT, "{op: join, keys: {a: a}, dataset: " + dataset + "}"))
        .containsPattern("limit of 100,?000");
  }

  @Limit("Comparing spellings")
  void comparesNoMoreSpellings() throws Exception {
    String dataset = to.dataset("a,b\n" + numbered(1_000_001, "w%d,1", "\n"));
    assertThat(to.row(TEXT, "{op: join, keys: {a: a}, nearest: 1, dataset: " + dataset + "}"))
        .contains("limit of 1,000,000");
  }

  @Limit("Columns that a table is made with")
  void makesNoWiderTable() throws Exception {
    assertThat(to.write(TestDatabase.postgreSql(), wide(1_001), "table: made"))
        .contains("1,000 columns");
  }

  @Limit("New columns that one row brings")
  void rejectsARowOfStrayColumns() throws Exception {
    String rows = ROW + "\n" + ROW + "\n" + wide(101);
    assertThat(to.write(TestDatabase.postgreSql(), rows, "table: made"))
        .contains("limit of 100 new columns");
  }

  @Limit("A row written to a table")
  void rejectsALargeRowForATable() throws Exception {
    String copies = numbered(18, "{op: copy, column: b, into: b%d}", ",");
    assertThat(to.write(TestDatabase.postgreSql(), ROW, "table: made", text(15 * MIB), copies))
        .containsPattern("256 MiB|268,?435,?456");
  }

  @Limit("The name of a table or column")
  void refusesALongNameForATable() throws Exception {
    assertThat(to.write(TestDatabase.postgreSql(), ROW, "table: " + "t".repeat(64)))
        .contains("too long for the database");
  }

  @Limit("A table made on MariaDB")
  void rejectsALongKeyOnMariaDb() throws Exception {
    String row = "{'a':'" + "x".repeat(800) + "'}";
    assertThat(to.write(TestDatabase.mariaDb(), row, "table: made, mode: upsert, keys: [a]"))
        .contains("760");
  }

  @Limit("Waiting for a lock")
  @Tag("long")
  @Timeout(900)
  void givesUpOnALockedTable() throws Exception {
    TestDatabase database = TestDatabase.postgreSql();
    database.execute("create table locked (a bigint)");
    try (Connection holder = DriverManager.getConnection(database.url());
        Statement statement = holder.createStatement()) {
      statement.execute("begin; lock table locked");
      assertThat(to.write(database, ROW, "table: locked, mode: recreate")).contains("lock timeout");
    }
  }

  @Limit("Columns in a row")
  void rejectsAWideRow() throws Exception {
    assertThat(to.row(ROW + "\n" + wide(50_000))).containsPattern("limit of 10,?000");
  }

  @Limit("A block of an Avro file")
  void refusesALargeAvroBlock() throws Exception {
    Path file = to.file("avro", OversizedFiles.avro("'long'", 900L * MIB, 0));
    assertThat(to.read(Trials.padded(file, 1_000))).contains("256 MiB");
  }

  @Limit("What a gzip file")
  void refusesAGzipFileThatUnpacksTooFar() throws Exception {
    Path file = to.file("csv.gz", OversizedFiles.gzip("1\n".repeat(8 * MIB), 640));
    assertThat(to.run(file, JSON_FILE)).contains("200 times its size");
  }

  @Limit("What a workbook unpacks")
  void refusesAWorkbookThatUnpacksTooFar() throws Exception {
    String rows = "<row><c><v>1</v></c></row>".repeat(4_000_000);
    assertThat(to.read(to.file("xlsx", OversizedFiles.workbook(rows, "", 0))))
        .contains("200 times its size");
  }

  @Limit("A workbook's table of texts")
  void refusesAWorkbookWithTooMuchText() throws Exception {
    String rows = "<row r='1'><c r='A1' t='s'><v>139999</v></c></row>";
    String texts = ("<si><t>" + "x".repeat(1_000) + "</t></si>").repeat(140_000);
    assertThat(to.read(to.file("xlsx", OversizedFiles.workbook(rows, texts, MIB))))
        .contains("128 MiB");
  }

  @Limit("A sheet that is written")
  void writesNoLongerCell() throws Exception {
    assertThat(to.run(to.file("jsonl", ROW), "{file: out.xlsx}", text(40_000)))
        .containsPattern("32,?767");
  }

  @Limit("A sheet that is written")
  void writesNoLongerSheet() throws Exception {
    assertThat(to.run(to.file("csv", ones(1_100_000)), "{file: out.xlsx}"))
        .containsPattern("1,?048,?57[56]");
  }

  @Limit("A title or a footer")
  void findsNoLongerTitle() throws Exception {
    String csv = "A report\n".repeat(400) + "a,b,c\n" + "1,2,3\n".repeat(500);
    assertThat(to.read(to.file("csv", csv))).contains("cells");
  }

  @Limit("Rows that `explode`")
  void explodesNoLongerList() throws Exception {
    assertThat(to.row("{'a':[" + numbered(100_001, "1", ",") + "]}", "{op: explode, column: a}"))
        .containsPattern("limit is 100,?000 rows");
  }

  @Limit("List items that a step")
  void stopsLoopsInsideLoops() throws Exception {
    String row = "{'a':[" + "1,".repeat(5_000) + "1]}";
    assertThat(to.row(row, "{op: filter, keep: \"any(a, x -> any(a, y -> x > y))\"}"))
        .containsPattern("limit of 10,?000,?000");
  }

  @Limit("An object or list that a step builds")
  void buildsNoLargerList() throws Exception {
    String row = "{'a':['" + "x".repeat(1 << 20) + "'" + ",1".repeat(20) + "]}";
    assertThat(to.row(row, "{op: formula, column: b, expression: \"map(a, x -> a[0])\"}"))
        .contains("limit of 16 MiB");
  }

  @Limit("Nested fields that checks")
  void reachesFieldsBeyondThoseThatAreKnown() throws Exception {
    String fields =
        IntStream.range(0, 600).mapToObj("'k%d':'x'"::formatted).collect(Collectors.joining(","));
    assertThat(to.row("{'a':{" + fields + "}}", "{op: convert, column: a.k599, to: integer}"))
        .contains("is not an integer");
  }

  @Limit("A name that `flatten`")
  void flattensToNoLongerName() throws Exception {
    String row = "{'a':{'%1$s':{'%1$s':1}}}".formatted("k".repeat(600));
    assertThat(to.row(row, "{op: flatten, column: a}")).containsPattern("1,?000 characters");
  }

  @Limit("An example to")
  void learnsFromNoLongerExample() throws Exception {
    Path file = to.file("csv", "a,b\nx," + "x".repeat(301) + "\n");
    assertThat(to.command("learn", file, "--column", "b")).contains("longer than 300 characters");
  }

  @Limit("The width of `pad`")
  void padsNoWider() throws Exception {
    assertThat(to.row(TEXT, "{op: pad, column: a, width: 2000000000}"))
        .containsPattern("to 10,?000");
  }

  @Limit("A JSONPath")
  void refusesALongPath() throws Exception {
    assertThat(to.row("{'a':{}}", path("$" + ".a".repeat(300)))).contains("500 characters");
  }

  @Limit("A JSONPath")
  void stopsACostlyPath() throws Exception {
    assertThat(to.row("{'a':" + nested(90) + "}", path("$" + "..*".repeat(10))))
        .containsPattern("10,?000,?000 steps");
  }

  @Limit("A JSONPath")
  void stopsAPathThroughALongName() throws Exception {
    String row = "{'a':{'%s':[%s]}}".formatted("k".repeat(400_000), numbered(100_000, "[]", ","));
    assertThat(to.row(row, path("$..x"))).containsPattern("10,?000,?000 steps");
  }

  @Limit("The `offset` of `lag`")
  void lagsNoFurther() throws Exception {
    assertThat(to.row(ROW, "{op: lag, column: a, offset: 1001}")).containsPattern("to 1,?000");
  }

  @Limit("A `dplyr` step")
  void refusesTooManyVerbs() throws Exception {
    assertThat(to.row(ROW, dplyr(5_000, "filter(a > 0)"))).contains("more than 300");
  }

  @Limit("A `dplyr` step")
  void refusesTooManyPasses() throws Exception {
    assertThat(to.row(ROW, dplyr(250, "mutate(a = a - mean(a))"))).contains("more than 200 times");
  }

  @Limit("Hopping windows")
  void refusesTooManyHops() {
    assertThat(to.publish(steps(window("size: 1d, every: 1s", "count()"))).toString())
        .containsPattern("limit of 1,?000");
  }

  @Limit("How long a window")
  void refusesALongWindow() {
    assertThat(to.publish(steps(window("size: 100001d", "count()"))).toString())
        .containsPattern("100,?000 days");
  }

  @Limit("A row's time at a window")
  void rejectsARowFromTheFuture() throws Exception {
    assertThat(to.stream("{'at':'2999-01-01T00:00:00Z'}", steps(window("size: 1m", "count()"))))
        .contains("60 minutes");
  }

  @Limit("What a step remembers")
  void remembersNoMoreOfAKey() throws Exception {
    String keys = steps(text(2 * MIB), "{op: lag, column: b}", "{op: drop, column: b}");
    assertThat(to.stream(ROW, keys)).contains("1 MiB");
  }

  @Limit("The rows of one key")
  void holdsNoMoreRowsOfOneKey() throws Exception {
    String step = "{op: running, time: at, within: 1h, values: {n: count()}}";
    String rows = "at\n" + "2020-01-01\n".repeat(1_500);
    assertThat(to.run(to.file("csv", rows), JSON_FILE, text(100_000), step)).contains("128 MiB");
  }

  @Limit("The values that one window")
  void keepsNoMoreValuesOfAWindow() throws Exception {
    List<String> rows = new ArrayList<>(Collections.nCopies(100, "{'at':'2020-01-01T00:00:00Z'}"));
    // This row closes the window, whose own row is rejected but is in no count.
    rows.add("{'at':'2021-01-01T00:00:00Z'}");
    String flow = to.rejecting(rows, 0, steps(text(100_000), window("size: 1m", "list(b)")));
    assertThat(to.groups(flow).toString()).contains("8 MiB");
  }

  @Limit("The aggregate `list`")
  void listsNoMoreItems() throws Exception {
    String step = "{op: aggregate, values: {all: list(n)}}";
    assertThat(to.run(to.file("csv", ones(1_000_001)), JSON_FILE, step))
        .containsPattern("limit is 1,?000,?000");
  }

  @Limit("A number")
  void rejectsLongAndHugeNumbers() throws Exception {
    assertThat(to.row(ROW + "\n{'a':" + "1".repeat(100_000) + "}\n{'a':1e999999999}"))
        .containsPattern("limit of 1,?000.*limit of 9,?999");
  }

  @Limit("The name of a flow")
  void refusesALongName() {
    assertThat(to.publish("n".repeat(101), "").toString()).contains("up to 100 letters");
  }

  @Limit("A file loaded into")
  void refusesALargeUpload() throws Exception {
    Path file = Trials.padded(to.file("csv", "a\n"), 1_025);
    assertThat(to.api("PUT", "datasets/large?file=large.csv", file).toString()).contains("1 GiB");
  }

  @Limit("A project that is imported")
  void refusesAProjectOfTooManyFiles() throws Exception {
    Map<String, byte[]> files = new HashMap<>();
    IntStream.rangeClosed(0, 5_000).forEach(n -> files.put("flows/" + n + ".yaml", new byte[0]));
    assertThat(to.api("POST", "projects", OversizedFiles.zip(files)).toString())
        .containsPattern("5,?000 files");
  }

  @Limit("What `connection browse`")
  void listsNoMoreOfAFolder() throws Exception {
    Path crowded = Files.createDirectory(to.workspace.resolve("crowded"));
    for (int n = 0; n <= 10_000; n++) {
      Files.createFile(crowded.resolve("f" + n));
    }
    up.ask("PUT", "projects/default/connections/crowded", "url: file:crowded");
    JsonNode listing = up.get("projects/default/connections/crowded/browse");
    assertThat(listing.path("items").size()).isEqualTo(10_000);
    assertThat(listing.path("truncated").asBoolean()).isTrue();
  }

  @Limit("The text of a job")
  void refusesALongJob() {
    String job = "{name: large, description: " + "x".repeat(300_000) + "}";
    assertThat(to.api("PUT", "projects/default/jobs/large", job).toString()).contains("256 KiB");
  }

  @Limit("A profile")
  void profilesNoMoreColumns() throws Exception {
    assertThat(to.command("profile", to.file("jsonl", wide(5_000))).replaceAll("(?m)^c.*\n", ""))
        .contains("at most 1,000");
  }

  @Limit("Runs kept of one job")
  @Tag("long")
  @Timeout(900)
  void forgetsTheOldestRuns() throws Exception {
    String runs = to.job(to.file("csv", ones(1)), "{file: kept.jsonl}");
    for (int n = 0; n < 52; n++) {
      String run = runs + "/" + up.post(runs).path("number");
      to.api("POST", run + "/cancel", "");
      to.ended(run);
    }
    assertThat(up.get(runs)).hasSize(50).first().matches(run -> run.path("number").asInt() == 3);
  }

  @Limit("The log of one run")
  void cutsALongLog() throws Exception {
    // The log names each file that is written.
    String runs =
        to.job(
            to.file("csv", ones(1)), numbered(200, "{file: " + "f".repeat(197) + "%d.csv}", ","));
    up.post(runs);
    to.ended(runs + "/1");
    assertThat(up.get(runs + "/1/log").toString()).contains("the log is full");
  }

  @Limit("The rejects of one run")
  @Tag("long")
  @Timeout(900)
  void failsARunWithTooManyRejects() throws Exception {
    Path file = to.file("jsonl", "");
    Random random = new Random(1);
    byte[] noise = new byte[100_000];
    try (Writer lines = Files.newBufferedWriter(file)) {
      for (int n = 0; n < 11_000; n++) {
        random.nextBytes(noise);
        lines.write("{\"a\":\"x\",\"b\":\"" + Base64.getEncoder().encodeToString(noise) + "\"}\n");
      }
    }
    String runs = to.job(file, "{file: none.jsonl}", REJECT_ALL);
    up.post(runs);
    assertThat(to.ended(runs + "/1").path("error").asText()).contains("1 GiB");
  }

  @Limit("Values in an Avro record")
  void rejectsAnAvroRecordOfTooManyValues() throws Exception {
    byte[] nulls = OversizedFiles.avro("{'type':'array','items':'null'}", 6, 2_000_000_000, 0);
    assertThat(to.read(to.file("avro", nulls))).contains("more values than the limit");
  }

  @Limit("Values in a Protobuf record")
  void rejectsAProtobufRecordOfTooManyValues() throws Exception {
    String wide =
        IntStream.range(1, 400)
            .mapToObj(n -> "int32 f%1$d = %1$d;".formatted(n))
            .collect(joining());
    String schema =
        "syntax = \"proto3\"; message A { repeated B all = 1; } message B {" + wide + "}";
    JsonNode registered = to.register("unset", Map.of("schemaType", "PROTOBUF", "schema", schema));
    // The first message, with a hundred empty items.
    assertThat(to.stream("protobuf", registered, "\0" + "\n\0".repeat(100)))
        .contains("more values than the limit");
  }

  @Limit("A schema in the registry")
  void followsNoMoreReferences() throws Exception {
    String schema = TestTopics.json("{'type':'record','name':'%s','fields':[]}");
    List<Map<String, Object>> references = new ArrayList<>();
    for (int n = 0; n <= 201; n++) {
      to.register("part" + n, Map.of("schema", schema.formatted("part" + n)));
      references.add(Map.of("name", "part" + n, "subject", "part" + n, "version", 1));
    }
    JsonNode registered =
        to.register("whole", Map.of("schema", schema.formatted("whole"), "references", references));
    assertThat(to.stream("avro", registered, "")).contains("200 references");
  }

  @Limit("Versions up to which")
  void addsNoMoreVersionsToASchema() throws Exception {
    String schema = "{'type':'record','name':'R','doc':'%d','fields':[{'name':'a','type':'long'}]}";
    for (int n = 0; n < 500; n++) {
      to.register("grown-value", Map.of("schema", TestTopics.json(schema.formatted(n))));
    }
    to.publish("growing", "targets: [{topic: grown, format: avro, on_new_column: add}]");
    to.send("growing", List.of("{'a':1,'b':2}"));
    assertThat(to.groups("growing").toString()).contains("500 versions");
  }

  @Limit("A request to the local schema registry")
  void refusesALargeRequestToTheRegistry() {
    assertThat(to.register("large", Map.of("schema", "x".repeat(4 * MIB))).toString())
        .contains("4 MiB");
  }

  @Limit("A reject's reason")
  void cutsALongReason() throws Exception {
    String step = "{op: assert, that: a > 1, message: " + "x".repeat(50_000) + "}";
    assertThat(to.stream(ROW, steps(step)).length()).isBetween(2_000, 2_001);
  }

  @Limit("Groups of rejects")
  void countsFurtherGroupsTogether() throws Exception {
    List<String> rows = numbered(10_500, "{'a':'no. %d'}", "\n").lines().toList();
    JsonNode found = to.groups(to.rejecting(rows, 10_500, steps(REJECT_ALL)));
    assertThat(found.path("groups").size()).isEqualTo(10_000);
    assertThat(found.path("ungrouped").asInt()).isEqualTo(500);
  }

  @Limit("A file for `replay --from`")
  void refusesALargeFileOfCorrections() throws Exception {
    String flow = to.rejecting(List.of(TEXT), 1, steps(REJECT_ALL));
    assertThat(to.command("replay", flow, "--from", to.file("jsonl", "", 600, '\n', "")))
        .contains("64 MiB");
  }

  @Limit("A trace")
  void tracesNoMoreSteps() throws Exception {
    String row = "{'a':[" + numbered(600, "'x'", ",") + "]}";
    String keys = steps("{op: explode, column: a}", "{op: trim, column: a}", REJECT_ALL);
    String flow = to.rejecting(List.of(row), 1, keys);
    JsonNode steps = up.get("flows/%1$s/trace?origin=%1$s/0/0".formatted(flow)).path("steps");
    assertThat(steps).hasSize(1_001);
    assertThat(steps.get(1_000).toString()).contains("more than a trace lists");
    to.groups(flow);
  }

  @Limit("What `diff` tries")
  void triesNoMoreRecords() {
    to.publish("compared", "");
    assertThat(to.api("POST", "flows/compared/diff?records=100001", "name: compared").toString())
        .containsPattern("to 100,?000");
  }

  @Limit("Flows listed as failed")
  void forgetsTheOldestRefusedFlows() {
    for (int n = 0; n < 105; n++) {
      to.publish("refused-" + n, steps("{op: unknown}"));
    }
    assertThat(up.get("flows")).filteredOn(flow -> flow.path("version").isNull()).hasSize(100);
  }

  @Limit("Problems reported")
  void reportsNoMoreProblems() {
    String steps = numbered(1_000, "{op: pad, column: a, width: 0}", ",");
    assertThat(to.publish(steps(steps)).path("problems")).hasSize(20);
  }

  /** The text so many times, with its {@code %d} counting from 0. */
  private static String numbered(int times, String text, String between) {
    return IntStream.range(0, times)
        .mapToObj(n -> text.replace("%d", String.valueOf(n)))
        .collect(joining(between));
  }

  private static String ones(int rows) {
    return "n\n" + "1\n".repeat(rows);
  }

  private static String wide(int columns) {
    return "{" + numbered(columns, "'c%d':1", ",") + "}";
  }

  private static String nested(int levels) {
    return "[".repeat(levels) + "]".repeat(levels);
  }

  private static String steps(String... steps) {
    return "steps: [" + String.join(", ", steps) + "]";
  }

  /** A step that makes the column b. */
  private static String text(int length) {
    return "{op: formula, column: b, expression: \"pad_left('x', " + length + ", 'x')\"}";
  }

  private static String window(String options, String value) {
    return "{op: aggregate, window: {time: at, %s}, values: {v: %s}}".formatted(options, value);
  }

  private static String path(String path) {
    return "{op: extract_json, column: a, into: b, path: '" + path + "'}";
  }

  private static String dplyr(int times, String verb) {
    return "{op: dplyr, code: '" + numbered(times, verb, " %>% ") + "'}";
  }
}
