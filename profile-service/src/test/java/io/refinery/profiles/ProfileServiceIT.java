package io.refinery.profiles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refinery.connectors.connection.ConnectionUrls;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.typed.TypedRowWriter;
import io.refinery.contracts.Sinks;
import io.refinery.contracts.Topics;
import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.StoredWatch;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.profiles.config.ProfileSettings;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.ProfileClient;
import io.refinery.testing.Cluster;
import io.refinery.testing.SharedBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileServiceIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final long NINE = Instant.parse("2013-01-01T09:00:00Z").toEpochMilli();
  private static final long HOUR = Duration.ofHours(1).toMillis();

  @TempDir static Path folder;
  private static Cluster cluster;
  private static LocalRegistry registry;
  private static KafkaProducer<String, byte[]> producer;
  private static Instance first;

  /** The service behind a plain HTTP server, so that instances can ask each other. */
  private static final class Instance implements AutoCloseable {
    final HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    final ProfileService service;

    Instance(String name) throws IOException {
      service =
          new ProfileService(
              new KafkaAccess(Map.of("bootstrap.servers", cluster.bootstrap())),
              new SchemaRegistry(registry.url()),
              new ProfileSettings(
                  "profiles",
                  folder.resolve(name),
                  "127.0.0.1:" + server.getAddress().getPort(),
                  Duration.ofDays(14),
                  2,
                  null),
              new SimpleMeterRegistry(),
              Clock.systemUTC());
      server.createContext(
          "/api/profiles/",
          exchange -> {
            String[] path = exchange.getRequestURI().getPath().split("/", -1);
            ProfileClient.Answer answer =
                service
                    .answers()
                    .to(path[3], path[4], parameters(exchange.getRequestURI().getQuery()));
            exchange.sendResponseHeaders(answer.status(), 0);
            exchange.getResponseBody().write(answer.json().getBytes(UTF_8));
            exchange.close();
          });
      server.start();
      service.start();
    }

    JsonNode ask(String topic, String view, String query) throws IOException {
      return JSON.readTree(service.answers().to(topic, view, parameters(query)).json());
    }

    /** The report, once it has all that is committed by now. */
    JsonNode report(String topic, String query) {
      return await()
          .atMost(PATIENCE)
          .until(() -> ask(topic, "report", query), report -> report.path("lag").asLong(-1) == 0);
    }

    @Override
    public void close() {
      service.close();
      server.stop(0);
    }
  }

  @BeforeAll
  static void start() throws Exception {
    cluster = new Cluster(SharedBroker.bootstrap());
    cluster.create(Topics.CATALOG, 1, Map.of());
    registry = LocalRegistry.start(folder.resolve("registry"), 0);
    producer = producer(Map.of());
    first = new Instance("first");
  }

  @AfterAll
  static void stop() {
    first.close();
    producer.close();
    registry.close();
  }

  @Test
  void mergesPartitionsAsAFileWouldAndCountsOnlyWhatIsCommitted() throws Exception {
    watch("merged", 3);
    send("merged", 0, NINE, "{\"a\":-5}", "{\"a\":-3}", "not JSON", null);
    try (var transactions = producer(Map.of("transactional.id", "merged"))) {
      transactions.initTransactions();
      transactions.beginTransaction();
      transactions
          .send(new ProducerRecord<>("merged", 2, null, "{\"a\":99}".getBytes(UTF_8)))
          .get();
      transactions.abortTransaction();
      transactions.beginTransaction();
      transactions
          .send(new ProducerRecord<>("merged", 2, null, "{\"a\":-1}".getBytes(UTF_8)))
          .get();
      transactions.commitTransaction();
    }
    await().atMost(PATIENCE).until(() -> first.report("merged", "").get("rows").asInt() >= 3);

    for (int reading = 0; reading < 2; reading++) {
      JsonNode report = first.report("merged", "");
      assertThat(figures(report, "rows", "unreadable", "tombstones"))
          .containsExactly(3.0, 1.0, 1.0);
      assertThat(figures(report.at("/columns/0"), "values", "min", "max", "mean", "stddev"))
          .containsExactly(3.0, -5.0, -1.0, -3.0, 2.0);
    }
  }

  @Test
  void answersForAnyPeriodAndComparesTwo() throws Exception {
    cluster.create("periods", 1, Map.of("retention.ms", "-1"));
    send("periods", 0, NINE - HOUR, "{\"before\":\"the start\"}");
    for (int hour = 0; hour < 4; hour++) {
      send("periods", 0, NINE + hour * HOUR, "{\"n\":" + hour + ",\"old\":true}");
    }
    send("periods", 0, NINE + 4 * HOUR, "{\"n\":null,\"new\":{\"x\":1}}");
    announce("periods", NINE, "JSON");
    assertThat(first.report("periods", "").get("rows").asInt()).isEqualTo(5);
    send("periods", 0, NINE + 1, "{\"n\":10,\"old\":true}");

    assertThat(first.report("periods", "").at("/columns/0/max").asInt()).isEqualTo(10);
    JsonNode middle = first.report("periods", "from=2013-01-01T10:30:00Z&to=2013-01-01T12:00:00Z");
    assertThat(figures(middle.at("/columns/0"), "values", "min", "max"))
        .containsExactly(2.0, 1.0, 2.0);
    JsonNode drift = first.ask("periods", "drift", "from=2013-01-01T13:00:00Z");
    assertThat(drift.get("new_columns").toString()).isEqualTo("[\"new\",\"new.x\"]");
    assertThat(drift.get("vanished_columns").toString()).isEqualTo("[\"old\"]");
    assertThat(first.ask("periods", "report", "from=yesterday").get("message").asText())
        .startsWith("from: \"yesterday\" is not a time");
  }

  @Test
  void readsAvroAndStartsAfreshWhenATopicIsMadeAnew() throws Exception {
    Schema schema =
        new Schema.Parser()
            .parse(
                "{\"type\":\"record\",\"name\":\"r\",\"fields\":[{\"name\":\"n\",\"type\":\"int\"}]}");
    int id = new SchemaRegistry(registry.url()).register("avro-value", schema).id();
    watch("avro", 1);
    byte[] seven = ByteBuffer.allocate(6).put((byte) 0).putInt(id).put((byte) 14).array();
    producer.send(new ProducerRecord<>("avro", seven)).get();
    assertThat(first.report("avro", "").at("/columns/0/max").asInt()).isEqualTo(7);

    try (Admin admin = cluster.admin()) {
      admin.deleteTopics(List.of("avro")).all().get();
    }
    cluster.create("avro", 1, Map.of());
    try (var fresh = producer(Map.of())) {
      fresh.send(new ProducerRecord<>("avro", "{\"m\":1}".getBytes(UTF_8))).get();
    }
    assertThat(first.report("avro", "").findValuesAsText("name")).containsExactly("m");
  }

  @Test
  void anyInstanceAnswersForAllPartitionsAsOthersComeAndGo() throws Exception {
    watch("shared", 4);
    int sent = sendDistinct(0);
    first.report("shared", "");
    try (Instance second = new Instance("second");
        Admin admin = cluster.admin()) {
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  admin
                          .describeConsumerGroups(List.of("profiles-readers"))
                          .all()
                          .get()
                          .get("profiles-readers")
                          .members()
                          .stream()
                          .filter(member -> !member.assignment().topicPartitions().isEmpty())
                          .count()
                      == 2);
      sent = sendDistinct(sent);
      for (Instance instance : List.of(first, second)) {
        assertThat(figures(instance.report("shared", "").at("/columns/0"), "values", "unique"))
            .containsOnly((double) sent);
      }
    }
    sent = sendDistinct(sent);
    assertThat(figures(first.report("shared", "").at("/columns/0"), "values", "unique"))
        .containsOnly((double) sent);
  }

  @Test
  void answersForSeveralTopicsAsOne() throws Exception {
    watch("east", 1);
    watch("west", 2);
    send("east", 0, NINE, "{\"n\":1}", "not JSON");
    send("west", 1, NINE, "{\"n\":3}");
    send("west", 0, NINE + HOUR, "{\"n\":8,\"new\":true}");

    JsonNode report = first.report("east,west,missing", "");
    assertThat(figures(report, "rows", "unreadable")).containsExactly(3.0, 1.0);
    assertThat(figures(report.at("/columns/0"), "min", "max", "mean"))
        .containsExactly(1.0, 8.0, 4.0);
    assertThat(first.ask("east,west", "hours", "").findValuesAsText("rows"))
        .containsExactly("2", "1");
    JsonNode drift = first.ask("east,west", "drift", "from=2013-01-01T10:00:00Z");
    assertThat(figures(drift, "rows_before", "rows_after")).containsExactly(2.0, 1.0);
  }

  @Test
  void readsTheTypedRowsThatGoToASink() throws Exception {
    cluster.create("typed", 1, Map.of());
    announce("typed", 0, Sinks.TYPED);
    ByteSink row = new ByteSink(64);
    new TypedRowWriter()
        .write(
            Row.of(
                Shape.of(List.of("day")),
                List.of(LocalDate.of(2026, 1, 31)),
                new Origin.Numbered(1)),
            row);
    producer.send(new ProducerRecord<>("typed", row.toArray())).get();

    assertThat(first.report("typed", "").at("/columns/0/type").asText()).isEqualTo("date");
  }

  /** Wide values, so that the statistics need several slices. */
  private static int sendDistinct(int from) throws Exception {
    List<Future<?>> sends = new ArrayList<>();
    for (int n = from; n < from + 10_000; n++) {
      sends.add(
          producer.send(
              new ProducerRecord<>(
                  "shared",
                  n % 4,
                  NINE,
                  null,
                  "{\"id\":\"%0100d\"}".formatted(n).getBytes(UTF_8))));
    }
    for (Future<?> send : sends) {
      send.get();
    }
    return from + 10_000;
  }

  private static void watch(String topic, int partitions) throws Exception {
    cluster.create(topic, partitions, Map.of("retention.ms", "-1"));
    announce(topic, 0, "");
  }

  private static void announce(String topic, long since, String format) throws Exception {
    byte[] watch =
        new AvroCodec<>(StoredWatch.class)
            .encode(new StoredWatch(topic, since, true, format, "{}"));
    producer.send(new ProducerRecord<>(Topics.CATALOG, Topics.WATCH_KEYS + topic, watch)).get();
  }

  private static void send(String topic, int partition, long time, String... values)
      throws Exception {
    for (String value : values) {
      producer
          .send(
              new ProducerRecord<>(
                  topic, partition, time, null, value == null ? null : value.getBytes(UTF_8)))
          .get();
    }
  }

  private static KafkaProducer<String, byte[]> producer(Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.put("bootstrap.servers", cluster.bootstrap());
    // A first batch that a new topic turns away is lost if a later one overtakes it.
    settings.put("max.in.flight.requests.per.connection", 1);
    return new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
  }

  private static Map<String, String> parameters(String query) {
    return ConnectionUrls.options("?" + query);
  }

  private static List<Double> figures(JsonNode node, String... names) {
    return Stream.of(names).map(name -> node.get(name).asDouble()).toList();
  }
}
