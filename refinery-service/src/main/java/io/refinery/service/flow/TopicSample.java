package io.refinery.service.flow;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Heading;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Outage;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** The fields of a JSON topic's most recent records, which serve to catch misspelt names. */
public final class TopicSample implements SourceHeadings, AutoCloseable {
  private static final int RECORDS = 1_000;
  private static final int PARTITIONS = 16;
  private static final Duration BUDGET = Duration.ofMillis(500);
  private static final Duration POLL = Duration.ofMillis(20);

  private final Cluster cluster;
  private final KafkaConsumer<byte[], byte[]> consumer;

  public TopicSample(Cluster cluster) {
    this.cluster = cluster;
    consumer =
        cluster.consumer(
            Map.of(
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                10,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                256 << 10));
  }

  @Override
  public synchronized Heading of(String topic, Format format) {
    Set<String> names = new LinkedHashSet<>();
    try {
      if (format == Format.JSON) {
        read(topic, names);
      }
    } catch (Outage | KafkaException e) {
      // The flow itself will wait for a topic that cannot be read, and say why.
      return Heading.UNKNOWN;
    }
    List<Column> columns = names.stream().map(name -> new Column(name, Type.ANY)).toList();
    return names.isEmpty() || names.size() > Limits.COLUMNS
        ? Heading.UNKNOWN
        : new Heading(columns, Heading.Extent.SAMPLED);
  }

  private void read(String topic, Set<String> names) {
    Map<TopicPartition, Long> ends = new HashMap<>();
    cluster
        .ends(cluster.partitions(topic).keySet(), IsolationLevel.READ_COMMITTED)
        .entrySet()
        .stream()
        .filter(end -> end.getValue() > 0)
        .limit(PARTITIONS)
        .forEach(end -> ends.put(end.getKey(), end.getValue()));
    consumer.assign(ends.keySet());
    try {
      ends.forEach(
          (partition, end) -> consumer.seek(partition, Math.max(0, end - RECORDS / ends.size())));
      JsonRowReader reader = new JsonRowReader();
      long deadline = System.nanoTime() + BUDGET.toNanos();
      while (!ends.isEmpty() && System.nanoTime() < deadline && names.size() <= Limits.COLUMNS) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          if (record.value() != null && reader.read(record.value()) instanceof Fields fields) {
            names.addAll(fields.shape().names());
          }
        }
        List<TopicPartition> done =
            ends.keySet().stream()
                .filter(each -> consumer.position(each) >= ends.getOrDefault(each, 0L))
                .toList();
        consumer.pause(done);
        done.forEach(ends::remove);
      }
    } finally {
      consumer.unsubscribe();
    }
  }

  @Override
  public synchronized void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
