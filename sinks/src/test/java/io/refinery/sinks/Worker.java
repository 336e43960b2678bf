package io.refinery.sinks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.contracts.Sinks;
import io.refinery.testing.Cluster;
import io.refinery.testing.SharedBroker;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.connect.cli.ConnectDistributed;
import org.apache.kafka.connect.runtime.Connect;

/** One distributed worker for all of a JVM's tests, set up as docs/operations/connect.md says. */
public final class Worker {
  public static final Cluster CLUSTER = new Cluster(SharedBroker.bootstrap());
  private static final Connect<?> CONNECT = new ConnectDistributed().startConnect(settings());
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private Worker() {}

  private static Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>();
    settings.put("bootstrap.servers", CLUSTER.bootstrap());
    settings.put("group.id", "workers");
    settings.put("listeners", "http://127.0.0.1:0");
    settings.put("key.converter", "org.apache.kafka.connect.json.JsonConverter");
    settings.put("value.converter", "org.apache.kafka.connect.json.JsonConverter");
    settings.put("plugin.discovery", "service_load");
    settings.put("config.providers", "file");
    settings.put(
        "config.providers.file.class",
        "org.apache.kafka.common.config.provider.FileConfigProvider");
    for (String store : List.of("config", "offset", "status")) {
      settings.put(store + ".storage.topic", "connect-" + store);
      settings.put(store + ".storage.replication.factor", "1");
    }
    settings.put("offset.storage.partitions", "1");
    settings.put("status.storage.partitions", "1");
    return settings;
  }

  public static String newTopic() throws Exception {
    String topic = "t" + UUID.randomUUID().toString().substring(0, 8);
    CLUSTER.create(topic, 1, Map.of());
    return topic;
  }

  /** Starts a connector that has its topic's name. The settings are name=value. */
  public static void start(String topic, String connector, String... more) throws Exception {
    Map<String, String> settings = new HashMap<>(Sinks.REQUIRED);
    settings.put("connector.class", connector);
    settings.put("topics", topic);
    settings.put("errors.deadletterqueue.topic.replication.factor", "1");
    for (String each : more) {
      settings.put(each.substring(0, each.indexOf('=')), each.substring(each.indexOf('=') + 1));
    }
    JsonNode reply = call("PUT", "connectors/" + topic + "/config", settings);
    assertThat(reply.path("error_code").asText()).as(reply.toString()).isEmpty();
  }

  public static JsonNode call(String method, String path, Object body) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(CONNECT.rest().serverUrl().resolve(path))
            .header("Content-Type", "application/json")
            .method(
                method,
                HttpRequest.BodyPublishers.ofString(
                    body == null ? "" : JSON.writeValueAsString(body)))
            .build();
    return JSON.readTree(HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body());
  }

  /** Sends records in one transaction. Each is key=value, or only a key for a tombstone. */
  public static void send(String topic, boolean commit, String... records) {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", CLUSTER.bootstrap(), "transactional.id", topic);
    try (var producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      for (String record : records) {
        String[] parts = record.split("=", 2);
        byte[] value = parts.length == 1 ? null : parts[1].getBytes(ISO_8859_1);
        var unused = producer.send(new ProducerRecord<>(topic, parts[0].getBytes(UTF_8), value));
      }
      producer.flush();
      if (commit) {
        producer.commitTransaction();
      } else {
        producer.abortTransaction();
      }
    }
  }

  /** What the connector last said of itself, with its offset. */
  public static String metadata(String topic) throws Exception {
    try (Admin admin = CLUSTER.admin()) {
      OffsetAndMetadata at =
          admin
              .listConsumerGroupOffsets("connect-" + topic)
              .partitionsToOffsetAndMetadata()
              .get()
              .get(new TopicPartition(topic, 0));
      return at == null ? "" : at.metadata();
    }
  }
}
