import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Shows the committed records of a topic that the flow writes to an audit. */
record TargetReader(String brokers, String topic) {
  private static final JsonFactory JSON = new JsonFactory();

  /** Once it is done, it goes on to the topic's end. */
  void readRows(Audit audit, BooleanSupplier done) {
    read(
        done,
        record -> audit.see(rowOf(record), Integer.parseInt(header(record, "refinery.version"))));
  }

  void readRejects(Audit audit) {
    read(() -> true, record -> audit.see(Payment.ofName(header(record, Feeder.NAME_HEADER))));
  }

  private void read(BooleanSupplier done, Consumer<ConsumerRecord<byte[], byte[]>> action) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            brokers,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "max.poll.records",
            10_000,
            "fetch.min.bytes",
            64 << 10,
            "fetch.max.wait.ms",
            100);
    try (var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      List<TopicPartition> partitions = List.of();
      while (partitions.isEmpty()) {
        partitions =
            consumer.partitionsFor(topic).stream()
                .map(each -> new TopicPartition(topic, each.partition()))
                .toList();
      }
      consumer.assign(partitions);
      while (!done.getAsBoolean()) {
        consumer.poll(Duration.ofMillis(200)).forEach(action);
      }
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        consumer.poll(Duration.ofMillis(200)).forEach(action);
      }
    }
  }

  private static Audit.Row rowOf(ConsumerRecord<byte[], byte[]> record) {
    long[] cells = new long[Audit.Row.COLUMNS];
    try (JsonParser json = JSON.createParser(record.value())) {
      for (int cell = 0; json.nextValue() != null; ) {
        if (json.currentToken() == JsonToken.VALUE_NUMBER_INT) {
          cells[cell++] = json.getLongValue();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Audit.Row.of(cells);
  }

  private static String header(ConsumerRecord<byte[], byte[]> record, String name) {
    return new String(record.headers().lastHeader(name).value(), UTF_8);
  }
}
