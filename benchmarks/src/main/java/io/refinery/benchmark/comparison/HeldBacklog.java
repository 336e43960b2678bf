package io.refinery.benchmark.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A topic of events, all but the first few in a transaction that is left open. An engine starts on
 * those few, and the commit then gives it the whole backlog at a known moment.
 */
final class HeldBacklog implements AutoCloseable {
  static final int HEAD = 1_000;

  /** A partition has reached a time when most of its last seven records have. */
  private static final int CLOSING_REPEATS = 7;

  private final String topic;
  private final KafkaProducer<byte[], byte[]> producer;
  private final long[] ends;
  private long records;

  /** An event, ready to be sent. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Encoded(long id, byte[] json) {
    static Encoded of(AuctionEvents.Event event) {
      return new Encoded(event.id(), event.json().getBytes(UTF_8));
    }
  }

  HeldBacklog(Broker broker, String topic, int partitions, List<Encoded> events, boolean closes)
      throws Exception {
    this.topic = topic;
    ends = new long[partitions];
    broker.create(topic, partitions);
    producer =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers",
                broker.bootstrap(),
                "transactional.id",
                "backlog-" + topic,
                "transaction.timeout.ms",
                600_000,
                "batch.size",
                512 << 10,
                "max.in.flight.requests.per.connection",
                1),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    producer.initTransactions();
    producer.beginTransaction();
    events.subList(0, HEAD).forEach(this::send);
    producer.commitTransaction();
    // The commit's marker takes an offset in each partition.
    Arrays.setAll(ends, partition -> ends[partition] + (ends[partition] > 0 ? 1 : 0));
    producer.beginTransaction();
    events.subList(HEAD, events.size()).forEach(this::send);
    for (String closing : closes ? AuctionEvents.closing() : List.<String>of()) {
      for (int n = 0; n < CLOSING_REPEATS * partitions; n++) {
        send(new Encoded(n, closing.getBytes(UTF_8)));
      }
    }
    producer.flush();
  }

  String topic() {
    return topic;
  }

  long records() {
    return records;
  }

  /** The offset after each partition's last record. */
  List<Long> ends() {
    return Arrays.stream(ends).boxed().toList();
  }

  void release() {
    producer.commitTransaction();
  }

  @Override
  public void close() {
    producer.close();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost event fails the commit.
  private void send(Encoded event) {
    int partition = Math.floorMod(event.id(), ends.length);
    producer.send(new ProducerRecord<>(topic, partition, null, event.json()));
    ends[partition]++;
    records++;
  }
}
