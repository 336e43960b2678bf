package io.refinery.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Http;
import io.refinery.testing.Cluster;
import io.refinery.testing.DatabaseServer;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import io.refinery.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.file.FileStreamSinkConnector;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Streams into tables, files and another maker's sink, through the worker that {@code up} starts.
 */
class SinkIT {
  private static final String BIG_ORDERS =
      """
      name: orders
      source: {topic: orders, columns: {id: integer}}
      steps: [%s]
      targets:
        - {connection: db, table: big, mode: upsert, keys: [id], when: total > 1000, filtered: delete}
        - {file: all.jsonl, roll: 100ms}
        %s
      """;

  @TempDir private static Path folder;
  private static TestDatabase database;
  private static Installation refinery;
  private static Cluster cluster;
  private static Running up;

  @BeforeAll
  static void start() throws Exception {
    database = TestDatabase.postgreSql();
    Installation built = Built.briefly(folder);
    Path plugin =
        Path.of(
            FileStreamSinkConnector.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    List<String> command =
        new ArrayList<>(List.of("env", "REFINERY_SECRET_DB=" + DatabaseServer.PASSWORD));
    command.add("REFINERY_CONNECT_PLUGINS=" + plugin);
    command.add("REFINERY_SECRET_PEOPLE=a-key-of-sufficient-length");
    command.addAll(built.command());
    refinery =
        new Installation(command, folder, built.port(), built.kafkaPort(), built.registryPort());
    cluster = new Cluster(refinery.bootstrap());
    up = refinery.up();
    String url = database.url().replaceFirst("&password=[^&]*", "");
    refinery.ask("connection", "create", "db", url, "--secret=db", "--access=write");
    assertThat(folder.resolve(".refinery/pids/connect.pid")).doesNotExist();
  }

  @AfterAll
  static void stopAndFindNoSecret() throws Exception {
    if (up == null) {
      return;
    }
    up.close();
    try (Stream<Path> kept = Files.walk(folder)) {
      // Indexes are large and empty, and hold no records.
      assertThat(kept.filter(file -> file.toString().matches(".*\\.(log|out|err)")))
          .isNotEmpty()
          .noneMatch(
              file -> contentOf(file.toFile(), ISO_8859_1).contains(DatabaseServer.PASSWORD));
    }
  }

  @Test
  void aSinkFollowsItsFlowAndWhatItRefusesIsARejectOfThatTargetAlone() throws Exception {
    database.execute("create table big (id integer primary key, total integer, note varchar(3))");
    Path lines = folder.resolve("lines.txt");
    String connector = "- {connector: FileStreamSink, settings: {file: '" + lines + "'}}";
    send(
        "1={'id':1,'total':1500}",
        "1={'id':1,'total':500}",
        "2={'id':2,'total':2000,'note':'too long'}");
    send("3={'id':3,'total':3000,'note':'too long'}", "3={'id':3,'total':3001,'note':'new'}");
    send("4={'id':4,'total':4000,'note':'too long'}", "4");
    refinery.publish(BIG_ORDERS.formatted("", connector));

    awaitSettled("orders", 7, 3);
    assertThat(big()).containsExactly("3|3001|new");
    assertThat(refinery.ask("rejects", "orders", "--json"))
        .contains("orders/0/2", "table big on db", "\"note\":\"too long\"");
    assertThat(refinery.ask("status", "orders")).containsPattern("table big on db +running +0");
    assertThat(Files.readAllLines(lines)).hasSize(7).anyMatch(line -> line.contains("total=1500"));

    refinery.publish(
        BIG_ORDERS.formatted("{op: replace, column: note, find: 'too long', with: cut}", ""));
    refinery.ask("replay", "orders");
    awaitSettled("orders", 7, 0);
    assertThat(big()).containsExactly("2|2000|cut", "3|3001|new");
    assertThat(published("all.jsonl")).hasSize(6);

    int outBefore = refinery.status("orders").at("/counts/out").asInt();
    refinery.ask("pause", "orders");
    assertThat(refinery.status("orders").path("sinks").findValuesAsText("state"))
        .containsExactly("paused", "paused");
    refinery.ask("resume", "orders");
    awaitSettled("orders", 7, 0);

    // The flow is deleted while its last row waits for a worker.
    Built.child(refinery, "connect").destroyForcibly();
    send("5={'id':5,'total':5000}");
    eventually(
        () ->
            assertThat(refinery.status("orders").at("/counts/out").asInt())
                .isEqualTo(outBefore + 1));
    assertThat(refinery.ask("delete", "orders", "--force", "--json"))
        .contains("its sinks stop once");
    Built.child(refinery, "service").destroyForcibly();
    try (Admin admin = cluster.admin()) {
      eventually(
          () ->
              assertThat(admin.listTopics().names().get())
                  .noneMatch(topic -> topic.startsWith("refinery.sink.orders.")));
    }
    assertThat(big()).containsExactly("2|2000|cut", "3|3001|new", "5|5000|NULL");
    assertThat(published("all.jsonl")).hasSize(7);
    assertThat(Files.readAllLines(lines)).hasSize(7);
  }

  @Test
  void aStreamOfChangesLeavesATableEqualToItsSource() throws Exception {
    database.execute(ChangeFeed.TABLE);
    cluster.create("changes", 3, Map.of());
    ChangeFeed feed = new ChangeFeed(refinery, database, "changes");
    feed.change(300);
    refinery.publish(
        """
        name: copy
        source: {topic: changes, format: avro, envelope: debezium}
        targets: [{connection: db, table: copy, mode: upsert, keys: [id]}]
        """);
    feed.change(300);

    String rows =
        "select id, status, price, to_char(at, 'YYYY-MM-DD HH24:MI:SS.US') from %s order by id";
    List<String> origin = database.rows(rows.formatted("origin"));
    assertThat(origin).anyMatch(row -> row.contains("|NULL|") && row.endsWith(".123456"));
    awaitSettled("copy", 600, 0);
    eventually(() -> assertThat(database.rows(rows.formatted("copy"))).isEqualTo(origin));
  }

  @Test
  void aTruncationEmptiesTheTableBetweenItsRows() throws Exception {
    database.execute(
        "create table emptied (id integer primary key)", "insert into emptied values (9)");
    cluster.create("truncated", 1, Map.of());
    sendTo(
        "truncated",
        "1={'op':'c','after':{'id':1}}",
        "t={'op':'t'}",
        "2={'op':'c','after':{'id':2}}");

    refinery.publish(
        """
        name: emptied
        source: {topic: truncated, envelope: debezium}
        targets: [{connection: db, table: emptied, mode: upsert, keys: [id]}]
        """);

    awaitSettled("emptied", 3, 0);
    eventually(() -> assertThat(database.rows("select id from emptied")).containsExactly("2"));
  }

  @Test
  void changesReachAnIcebergTableThatTheStudioBrowsesAndPreviews() throws Exception {
    String url = "iceberg:" + database.url().replaceFirst("&password=[^&]*", "&warehouse=lake");
    String api = refinery.url() + "/api/projects/default/";
    refinery.ask("connection", "create", "lake", url, "--secret=db", "--access=write");
    String bare = url.replace("&warehouse=lake", "");
    refinery.ask("connection", "create", "bare", bare, "--secret=db", "--access=write");
    assertThat(refinery.ask("connection", "test", "bare")).contains("add warehouse=");
    cluster.create("boats", 1, Map.of());
    sendTo(
        "boats",
        "1={'op':'c','after':{'id':1,'model':'Punt'}}",
        "t={'op':'t'}",
        "2={'op':'c','after':{'id':2,'model':'Canoe'}}",
        "3={'op':'c','after':{'id':3,'model':'Skiff'}}");
    refinery.publish(
        """
        name: boats
        source: {topic: boats, envelope: debezium}
        targets:
          - {connection: lake, table: sales.boats, mode: upsert, keys: [id], partition_by: [model], roll: 100ms}
        """);
    awaitSettled("boats", 4, 0);
    sendTo(
        "boats",
        "2={'op':'u','before':{'id':2,'model':'Canoe'},'after':{'id':2,'model':'Kayak'}}",
        "3={'op':'d','before':{'id':3,'model':'Skiff'}}",
        "4={'op':'c','after':{'id':'four','model':'Raft'}}");
    awaitSettled("boats", 7, 1);

    String browse = api + "connections/lake/browse?path=";
    assertThat(Http.get(browse).body().findValuesAsText("path")).containsExactly("sales");
    assertThat(Http.get(browse + "sales").body().findValuesAsText("path"))
        .containsExactly("sales.boats");
    assertThat(Http.get(browse + "sales.boats").body().findValuesAsText("type"))
        .containsExactly("long", "string");
    Map<String, Object> view =
        Map.of(
            "flow",
            "{name: f, source: {connection: lake, table: sales.boats}}",
            "steps",
            0,
            "sample",
            "first");
    Map<String, Object> window = Map.of("show", "all", "rows", 9, "columns", 9);
    assertThat(
            Http.call("POST", api + "editor/preview", Map.of("view", view, "window", window))
                .body()
                .toString())
        .contains("Kayak")
        .doesNotContain("Punt", "Canoe", "Skiff", "Raft");
  }

  @Test
  void aReplayOfALateRowReplacesItsWindowInAnUpsertAndWarnsOfAnInsert() throws Exception {
    cluster.create("clicks", 1, Map.of());
    sendTo(
        "clicks",
        Stream.of("00:01", "05:00", "05:01", "05:02", "05:03", "00:02")
            .map("k={'at':'2020-03-01T10:%sZ'}"::formatted)
            .toArray(String[]::new));
    refinery.publish(
        """
        name: minutes
        source: {topic: clicks}
        steps: [{op: aggregate, window: {size: 1m, time: at}, values: {n: count()}}]
        targets:
          - {connection: db, table: minutes, mode: upsert, keys: [window_start]}
          - {connection: db, table: history}
        """);
    eventually(() -> assertThat(database.rows("select n from minutes")).containsExactly("1"));

    List<String> command = new ArrayList<>(refinery.command());
    command.addAll(List.of("replay", "minutes", "--server", refinery.url()));
    Running replay = Running.start(folder, command);

    assertThat(replay.result()).contains("1 out");
    assertThat(replay.err())
        .contains("warning", "history appends")
        .doesNotContain("minutes appends");
    eventually(
        () -> {
          assertThat(database.rows("select n from minutes")).containsExactly("2");
          assertThat(database.rows("select n from history order by n")).containsExactly("1", "2");
        });
  }

  @Test
  void saysWhyASinkCannotWriteAndRunsOnceItsTargetIsRemoved() throws Exception {
    database.execute("create table narrow (other integer)");
    cluster.create("few", 1, Map.of());
    String flow = "name: few\nsource: {topic: few}\ntargets: [%s]\n";

    assertThatThrownBy(
            () ->
                refinery.publish(
                    flow.formatted("{connection: db, table: narrow, mode: upsert, keys: [id]}")))
        .hasMessageContaining("no column \"id\" to be a key");
    refinery.publish(flow.formatted("{connector: com.example.Missing}"));

    eventually(
        () ->
            assertThat(refinery.status("few").path("error").asText())
                .contains("has no sink com.example.Missing"));
    assertThat(refinery.status("few").path("state").asText()).isEqualTo("failed");

    sendTo("few", "1={'id':1}");
    eventually(() -> assertThat(refinery.status("few").at("/sinks/0/lag").asInt()).isPositive());
    refinery.publish(flow.formatted("{topic: few.out}"));
    eventually(
        () ->
            assertThat(refinery.ask("status", "few"))
                .containsPattern("few +running")
                .contains("Missing (removed): Kafka Connect has no sink"));

    // The manual's way to give up the rows that it will never write.
    String name = refinery.status("few").at("/sinks/0/connector").asText();
    try (Admin admin = cluster.admin()) {
      TopicPartition rows = new TopicPartition(name, 0);
      long end =
          admin.listOffsets(Map.of(rows, OffsetSpec.latest())).partitionResult(rows).get().offset();
      admin
          .alterConsumerGroupOffsets("connect-" + name, Map.of(rows, new OffsetAndMetadata(end)))
          .all()
          .get();
    }
    eventually(() -> assertThat(refinery.status("few").path("sinks")).isEmpty());
  }

  @Test
  void aPersonWhoIsDeletedByAddressLeavesTargetsThatKnowOnlyAPseudonym() throws Exception {
    cluster.create("people", 1, Map.of());
    try (KafkaProducer<String, String> producer = cluster.producer()) {
      for (String address : List.of("kim@example.org", "lee@example.org")) {
        producer
            .send(new ProducerRecord<>("people", address, "{\"email\":\"" + address + "\"}"))
            .get();
      }
      producer.send(new ProducerRecord<>("people", "kim@example.org", null)).get();
    }
    refinery.publish(
        """
        name: people
        source: {topic: people}
        steps: [{op: pseudonymize, column: email, secret: people}]
        targets:
          - {topic: people.same}
          - {topic: people.keyed, key: email}
          - {connection: db, table: people, mode: upsert, keys: [email]}
        """);

    awaitSettled("people", 3, 0);
    List<String> left = database.rows("select email from people");
    assertThat(left).singleElement().asString().matches("\\p{XDigit}{64}");
    for (String topic : List.of("people.same", "people.keyed")) {
      Map<String, String> last = new HashMap<>();
      cluster.readCommitted(
          topic, record -> last.compute(record.key(), (key, old) -> record.value()));
      assertThat(last.keySet()).containsExactlyElementsOf(left);
    }
  }

  @Test
  void theWorkersLogQuotesNoRecordOnWhichASinkFails() throws Exception {
    cluster.create("odd", 1, Map.of());
    try (KafkaProducer<String, String> producer = cluster.producer()) {
      producer.send(new ProducerRecord<>("odd", "confidential", "{\"id\":1}")).get();
    }
    refinery.publish(
        """
        name: odd
        source: {topic: odd}
        targets:
          - connector: FileStreamSink
            settings: {file: '%s', key.converter: org.apache.kafka.connect.json.JsonConverter}
        """
            .formatted(folder.resolve("odd.txt")));

    Path log = folder.resolve(".refinery/logs/connect.log");
    eventually(() -> assertThat(log).content().contains("JsonParseException"));
    assertThat(log).content().doesNotContain("confidential");
  }

  private static List<String> big() {
    return database.rows("select * from big order by id");
  }

  private static List<String> published(String target) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve(".refinery/workspace").resolve(target))) {
      return files
          .filter(Files::isRegularFile)
          .flatMap(file -> contentOf(file.toFile(), ISO_8859_1).lines())
          .toList();
    }
  }

  /** Each is key=value, with single quotes for double ones, or only a key for a tombstone. */
  private static void send(String... records) throws Exception {
    sendTo("orders", records);
  }

  private static void sendTo(String topic, String... records) throws Exception {
    try (KafkaProducer<String, String> producer = cluster.producer()) {
      for (String record : records) {
        String[] parts = record.replace('\'', '"').split("=", 2);
        producer
            .send(new ProducerRecord<>(topic, parts[0], parts.length == 1 ? null : parts[1]))
            .get();
      }
    }
  }

  private static void awaitSettled(String flow, int atLeast, int rejected) {
    eventually(
        () -> {
          JsonNode status = refinery.status(flow);
          assertThat(status.path("state").asText()).as("%s", status).isEqualTo("running");
          assertThat(status.at("/counts/in").asInt()).isGreaterThanOrEqualTo(atLeast);
          assertThat(status.at("/counts/rejected").asInt()).as("%s", status).isEqualTo(rejected);
          assertThat(status.findValuesAsText("lag")).as("%s", status).containsOnly("0");
        });
  }

  private static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(300))
        .ignoreExceptions()
        .untilAsserted(assertion);
  }
}
