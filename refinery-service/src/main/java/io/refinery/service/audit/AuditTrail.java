package io.refinery.service.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refinery.contracts.report.AuditEntry;
import io.refinery.service.catalog.ControlTopics;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.cluster.Cluster;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Who did what. Entries are plain JSON, so that any consumer can take them elsewhere. */
@Singleton
public record AuditTrail(Cluster cluster, ControllerClient requests) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String FORMAT = "format";
  private static final int VERSION = 1;
  private static final long STRETCH = 20_000;
  private static final TopicPartition TOPIC = ControlTopics.AUDIT;

  public static byte[] encode(AuditEntry entry) {
    ObjectNode json = JSON.valueToTree(entry);
    return json.put(FORMAT, VERSION).toString().getBytes(UTF_8);
  }

  /** For what the controller does not decide. */
  public void add(AuditEntry entry) {
    requests.write(TOPIC, entry.name(), encode(entry));
  }

  /** The last entries that pass a test, newest first. It reads no further back than it must. */
  public List<AuditEntry> latest(Predicate<AuditEntry> wanted, Instant since, int limit) {
    List<AuditEntry> found = new ArrayList<>();
    try (KafkaConsumer<byte[], byte[]> consumer =
        cluster.consumer(Map.of("fetch.max.wait.ms", 10))) {
      consumer.assign(List.of(TOPIC));
      var first =
          consumer.offsetsForTimes(Map.of(TOPIC, Math.max(0, since.toEpochMilli()))).get(TOPIC);
      long end = Objects.requireNonNull(consumer.endOffsets(List.of(TOPIC)).get(TOPIC));
      for (; first != null && end > first.offset() && found.size() < limit; end -= STRETCH) {
        List<AuditEntry> stretch = read(consumer, Math.max(first.offset(), end - STRETCH), end);
        Collections.reverse(stretch);
        stretch.stream().filter(wanted).limit(limit - found.size()).forEach(found::add);
      }
    }
    return found;
  }

  private List<AuditEntry> read(KafkaConsumer<byte[], byte[]> consumer, long from, long to) {
    List<AuditEntry> entries = new ArrayList<>();
    consumer.seek(TOPIC, from);
    long deadline = System.nanoTime() + 4 * Cluster.PATIENCE.toNanos();
    while (consumer.position(TOPIC) < to) {
      if (System.nanoTime() > deadline) {
        throw cluster.timeout(null);
      }
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(50))) {
        if (record.offset() < to && record.value() != null) {
          decode(record.value()).ifPresent(entries::add);
        }
      }
    }
    return entries;
  }

  /** A stranger's record must not hide the entries around it. */
  private static Optional<AuditEntry> decode(byte[] value) {
    try {
      return JSON.readTree(value) instanceof ObjectNode json && json.path(FORMAT).asInt() == VERSION
          ? Optional.of(JSON.treeToValue(json.without(FORMAT), AuditEntry.class))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
