package io.refinery.sinks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.Sinks;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.testing.DatabaseServer;
import io.refinery.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The sinks as they are used by hand, in a real worker. */
class PluginIT {
  @TempDir Path folder;
  private String topic;

  @BeforeEach
  void makeTopic() throws Exception {
    topic = Worker.newTopic();
  }

  @AfterEach
  void removeConnector() throws Exception {
    Worker.call("DELETE", "connectors/" + topic, null);
  }

  @ParameterizedTest
  @EnumSource(DatabaseServer.Product.class)
  void appliesCommittedChangesInTheirOrderAndKeepsWhatIsRefused(DatabaseServer.Product product)
      throws Exception {
    TestDatabase database = TestDatabase.of(product);
    database.execute("create table t (id integer primary key, v varchar(3), n decimal(30, 10))");
    Worker.send(topic, false, "9={\"id\":9}");
    Worker.send(
        topic,
        true,
        "1={\"id\":1,\"v\":\"a\"}",
        "1",
        "1={\"id\":1,\"v\":\"b\",\"n\":12345678901234567890.0123456789}",
        "2={\"id\":2,\"v\":\"c\"}",
        "2",
        "3={\"id\":3,\"v\":\"too long\"}",
        "4={");
    startTable(database, "mode=upsert", "keys=id");
    eventually(
        () ->
            assertThat(database.rows("select concat(id, v, n) from t"))
                .containsExactly("1b12345678901234567890.0123456789"));
    assertThat(database.rows("select kafka_offset from refinery_rejects_v1 order by 1"))
        .containsExactly("7", "8");

    startTable(
        database,
        "mode=upsert",
        "keys=id",
        "errors.tolerance=all",
        "errors.deadletterqueue.topic.name=dead-" + topic);
    eventually(() -> assertThat(database.rows("select 1 from refinery_rejects_v1")).isEmpty());
    List<String> letters = new ArrayList<>();
    Worker.CLUSTER.readCommitted("dead-" + topic, letter -> letters.add(letter.value()));
    assertThat(letters).containsExactly("{\"id\":3,\"v\":\"too long\"}", "{");
  }

  @Test
  void waitsOutAnOutageSaysWhyAndTrustsOnlyTheDatabasesOffsets() throws Exception {
    TestDatabase database = TestDatabase.postgreSql();
    Worker.send(topic, true, "1={\"id\":1}");
    startTable(database);
    eventually(() -> assertThat(database.rows("select 1 from t")).hasSize(1));
    database.server().stop();
    try {
      Worker.send(topic, true, "2={\"id\":2}");
      eventually(
          () ->
              assertThat(Worker.metadata(topic))
                  .startsWith(Sinks.WAITING)
                  .doesNotContain(DatabaseServer.PASSWORD));
    } finally {
      database.server().start();
    }
    eventually(() -> assertThat(Worker.metadata(topic)).isEqualTo(Sinks.WRITING));

    // Another group has no offsets, and would read all of the topic again.
    startTable(database, "consumer.override.group.id=another-" + topic);
    Worker.send(topic, true, "3={\"id\":3}");
    eventually(
        () ->
            assertThat(database.rows("select cast(id as integer) from t order by 1"))
                .containsExactly("1", "2", "3"));
    Worker.CLUSTER.readCommitted(
        "connect-config",
        each -> assertThat(String.valueOf(each.value())).doesNotContain(DatabaseServer.PASSWORD));
  }

  @Test
  void keepsAnAvroNullWhoseFieldHasADefault() throws Exception {
    TestDatabase database = TestDatabase.postgreSql();
    try (LocalRegistry registry = LocalRegistry.start(folder.resolve("registry"), 0)) {
      Schema schema =
          AvroTypes.parser()
              .parse(
                  """
                  {"type": "record", "name": "r", "fields": [
                    {"name": "id", "type": "long"},
                    {"name": "status", "type": ["string", "null"], "default": "new"}]}""");
      char id = (char) new SchemaRegistry(registry.url()).register(topic + "-value", schema).id();
      // The schema's id, then 1, then the union's second branch.
      Worker.send(topic, true, "1=\0\0\0\0" + id + "\2\2");
      startTable(database, "input.format=avro", "registry.url=" + registry.url());
      eventually(
          () ->
              assertThat(database.rows("select id from t where status is null"))
                  .containsExactly("1"));
      startFiles(
          "input.format=avro",
          "registry.url=" + registry.url(),
          "file.format=parquet",
          "consumer.override.group.id=files");
      eventually(
          () ->
              assertThat(Published.rows(folder.resolve("out")))
                  .containsExactly("{\"id\":1,\"status\":null}"));
    }
  }

  @Test
  void namesFilesByTheirFirstOffsetAndFailsOnABadRecordWithoutADeadLetterTopic() throws Exception {
    Worker.send(topic, false, "0={\"n\":0}");
    Worker.send(topic, true, "1={\"n\":1.50}", "2");
    startFiles();
    Path file = folder.resolve("out/" + topic + "-0-00000000000000000002.jsonl");
    eventually(() -> assertThat(file).hasContent("{\"n\":1.50}"));
    Worker.send(topic, true, "3=oops");
    eventually(
        () ->
            assertThat(
                    Worker.call("GET", "connectors/" + topic + "/status", null)
                        .at("/tasks/0/trace")
                        .asText())
                .contains("the record " + topic + "/0/5 cannot be written"));
  }

  @Test
  void refusesAConverterThatWouldChangeValues() throws Exception {
    Map<String, String> settings =
        Map.of(
            "connector.class",
            Sinks.FILE_CONNECTOR,
            "topics",
            topic,
            "connection.url",
            folder.toUri().toString());
    assertThat(
            Worker.call("PUT", "connectors/" + topic + "/config", settings)
                .path("message")
                .asText())
        .contains("value.converter must be", "isolation.level must be read_committed");
  }

  private void startTable(TestDatabase database, String... more) throws Exception {
    Path secrets = Files.writeString(folder.resolve("secrets"), "url=" + database.url());
    start(
        Sinks.TABLE_CONNECTOR,
        List.of("table=t", "connection.url=${file:" + secrets + ":url}"),
        more);
  }

  private void startFiles(String... more) throws Exception {
    start(
        Sinks.FILE_CONNECTOR,
        List.of("connection.url=" + folder.toUri(), "folder=out", "roll.ms=100"),
        more);
  }

  private void start(String connector, List<String> settings, String... more) throws Exception {
    Worker.start(
        topic, connector, Stream.concat(settings.stream(), Stream.of(more)).toArray(String[]::new));
  }

  private static void eventually(ThrowingRunnable assertion) {
    await().atMost(Duration.ofSeconds(90)).ignoreExceptions().untilAsserted(assertion);
  }
}
