package io.refinery.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.report.Counts;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.TopicFormats;
import io.refinery.testing.TestTopics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeStreamIT extends OneFlow {
  private static final int PARTITIONS = 3;
  private static final int CHANGES = 600;

  private final List<ProducerRecord<byte[], byte[]>> events = new ArrayList<>();
  @TempDir Path registryData;
  private LocalRegistry registry;

  @Override
  RecordFormats formats() {
    try {
      registry = LocalRegistry.start(registryData, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new TopicFormats(new SchemaRegistry(registry.url()));
  }

  @AfterEach
  void stopRegistry() {
    registry.close();
  }

  @Test
  void compactedTopicsEndUpWithTheRowsThatPassThroughAKeyedStep() {
    topics.create(
        in, PARTITIONS, Map.of("cleanup.policy", "compact", "min.compaction.lag.ms", "3600000"));
    Random random = new Random(4);
    Map<Integer, Integer> source = new HashMap<>();
    for (int n = 1; n <= CHANGES; n++) {
      int id = random.nextInt(40);
      if (n == CHANGES - 60) {
        add(0, "{'op':'t','source':{'ts_ms':%d}}".formatted(n));
        source.clear();
        continue;
      }
      Integer old = source.remove(id);
      if (old != null && random.nextInt(3) == 0) {
        add(id, "{'op':'d','before':{'id':'K%d','n':0},'source':{'ts_ms':%d}}".formatted(id, n));
        add(id, null);
      } else {
        source.put(id, n);
        add(id, "{'op':'u','after':{'id':'K%d','n':%d},'source':{'ts_ms':%2$d}}".formatted(id, n));
      }
    }

    topics.send(events);
    publish(
        "topic: " + in + ", envelope: debezium",
        "{op: deduplicate, column: n, within: 1h}, {op: filter, drop: n % 4 == 0},"
            + " {op: change_case, column: id, to: lower}",
        "{topic: %s, filtered: delete}, {topic: %s.keyed, key: id, filtered: delete}"
            .formatted(out, out));

    Map<String, String> byRecordKey = new HashMap<>();
    Map<String, String> byCleanedKey = new HashMap<>();
    source.values().removeIf(n -> n % 4 == 0);
    source.forEach(
        (id, n) -> {
          String row = TestTopics.json("{'id':'k%d','n':%d}".formatted(id, n));
          byRecordKey.put(key(id), row);
          byCleanedKey.put("k" + id, row);
        });
    TestTopics.eventually()
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              Counts counts = streams.report(name).counts();
              assertThat(counts.out() + counts.filtered()).isEqualTo(events.size());
              assertThat(compacted(out)).isNotEmpty().isEqualTo(byRecordKey);
              assertThat(compacted(out + ".keyed")).isEqualTo(byCleanedKey);
            });
  }

  @Test
  void aRowComesBackAfterItsDeleteAndAFillerIsNoKey() {
    topics.create(in, PARTITIONS);
    String insert = "{'op':'c','after':{'id':'K1','code':'a','status':'new'}}";
    add(1, insert);
    add(1, insert);
    add(1, "{'op':'d','before':{'id':'K1','code':'','status':'new'}}");
    add(1, insert);
    topics.send(events);

    publish(
        "topic: " + in + ", envelope: debezium",
        "{op: deduplicate, column: code, within: 1h}",
        "{topic: %s, key: code}".formatted(out));

    awaitCounts(2, 1, 1);
    assertThat(topics.read(out, 2))
        .map(record -> TestTopics.text(record.key()))
        .containsExactly("a", "a");
    assertThat(openRejects(9).toString()).contains("which the delete does not hold");
  }

  private void add(int id, String event) {
    events.add(TestTopics.record(in, id % PARTITIONS, null, key(id), event));
  }

  private static String key(int id) {
    return "{\"id\":\"K" + id + "\"}";
  }

  private Map<String, String> compacted(String topic) {
    Map<String, String> last = new HashMap<>();
    for (ConsumerRecord<byte[], byte[]> record : topics.read(topic)) {
      last.compute(TestTopics.text(record.key()), (key, old) -> TestTopics.text(record.value()));
    }
    return last;
  }
}
