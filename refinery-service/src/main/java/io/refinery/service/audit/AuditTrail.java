package io.refinery.service.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refinery.contracts.report.AuditEntry;
import io.refinery.service.catalog.ControlTopics;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.TopicReader;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.OffsetSpec;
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
    long first = offset(OffsetSpec.forTimestamp(Math.max(0, since.toEpochMilli())));
    long end = offset(OffsetSpec.latest());
    try (TopicReader reader = new TopicReader(cluster)) {
      for (; first >= 0 && end > first && found.size() < limit; end -= STRETCH) {
        List<AuditEntry> stretch = read(reader, Math.max(first, end - STRETCH), end);
        Collections.reverse(stretch);
        stretch.stream().filter(wanted).limit(limit - found.size()).forEach(found::add);
      }
    }
    return found;
  }

  private long offset(OffsetSpec spec) {
    return Objects.requireNonNull(cluster.offsets(List.of(TOPIC), spec).get(TOPIC));
  }

  private static List<AuditEntry> read(TopicReader reader, long from, long to) {
    List<AuditEntry> entries = new ArrayList<>();
    reader.read(
        TOPIC,
        from,
        to,
        record -> {
          Optional.ofNullable(record.value()).flatMap(AuditTrail::decode).ifPresent(entries::add);
          return true;
        });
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
