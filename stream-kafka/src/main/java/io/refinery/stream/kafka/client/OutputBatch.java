package io.refinery.stream.kafka.client;

import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.TopicConstraints;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Records that pass through Kafka Streams as one, to cut what its sink and metrics cost for each.
 * It is the header of an empty record, which the {@link FlowProducer} replaces with them.
 */
public final class OutputBatch implements Header {
  private static final String HEADER = "refinery.outputs";
  private static final int MOST_RECORDS = 128;
  private static final int MOST_BYTES = 64 * 1024;

  private final OutputRecord[] records = new OutputRecord[MOST_RECORDS];
  private final long[] timestamps = new long[MOST_RECORDS];
  private final boolean[] forTasks = new boolean[MOST_RECORDS];
  private int size;
  private long bytes;

  static @Nullable OutputBatch in(Headers headers) {
    return headers.lastHeader(HEADER) instanceof OutputBatch batch ? batch : null;
  }

  /** Adds the sink that takes a processor's {@link #carrier}s. */
  public static Topology addSink(Topology topology, String name, String processor) {
    return topology.<byte[], String>addSink(
        name,
        (key, topic, context) -> topic,
        new ByteArraySerializer(),
        (topic, value) -> null,
        processor);
  }

  /** Adds a record, and says whether there is room for another. */
  public boolean add(OutputRecord record, long timestamp) {
    records[size] = record;
    timestamps[size++] = timestamp;
    bytes += TopicConstraints.sizeOf(record.key(), record.value(), record.headers());
    return size < MOST_RECORDS && bytes < MOST_BYTES;
  }

  /** The same for a message to a task, which only that task's partition may get. */
  public boolean addForTask(OutputRecord record, long timestamp) {
    forTasks[size] = true;
    return add(record, timestamp);
  }

  /** The record to forward. Its value is a topic, which is all that the sink needs of it. */
  public Record<byte[], String> carrier() {
    Record<byte[], String> carrier = new Record<>(null, records[0].topic(), timestamps[0]);
    carrier.headers().add(this);
    return carrier;
  }

  int size() {
    return size;
  }

  long bytes() {
    return bytes;
  }

  void sendEach(
      ToIntFunction<String> partitionCounts, Consumer<ProducerRecord<byte[], byte[]>> send) {
    for (int i = 0; i < size; i++) {
      OutputRecord record = records[i];
      Integer partition = record.partition();
      if (partition != null && !forTasks[i]) {
        // A row may have waited its turn while its target was made again with other partitions.
        partition %= partitionCounts.applyAsInt(record.topic());
      }
      ProducerRecord<byte[], byte[]> sent =
          new ProducerRecord<>(
              record.topic(), partition, timestamps[i], record.key(), record.value());
      var headers = record.headers();
      for (int h = 0; h < headers.size(); h++) {
        sent.headers().add(headers.get(h).key(), headers.get(h).value());
      }
      send.accept(sent);
    }
  }

  /** The producer keeps a batch until the broker has it, but has copied its records by then. */
  void release() {
    Arrays.fill(records, null);
  }

  @Override
  public String key() {
    return HEADER;
  }

  /** Whatever tries to write or copy this header would lose the records. */
  @Override
  public byte[] value() {
    throw new IllegalStateException("a batch of records has missed the flow's producer");
  }
}
