import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes payments in transactions, and aborts about one in eight. */
final class Feeder {
  static final String TOPIC = "payments";

  /** Payments have no key, so that each stays with its partition however the source grows. */
  static final String NAME_HEADER = "payment";

  private static final int TICKS_A_SECOND = 4;

  /** What flows once the quota is used up, so that no fault meets an idle flow. */
  private static final int TRICKLE = 50;

  volatile int partitions;
  volatile int schemaId;
  volatile long quota;
  volatile int rate;
  volatile boolean stopping;
  volatile long aborted;

  /** Whoever holds it has the source to itself, between two transactions. */
  final Lock turn = new ReentrantLock(true);

  /** For each partition, the offset of each transaction's first payment, by its place. */
  private final List<TreeMap<Integer, Long>> offsets =
      Stream.generate(TreeMap<Integer, Long>::new).limit(Payment.MOST_PARTITIONS).toList();

  private final Map<String, Object> settings;
  private final Random random;
  private KafkaProducer<byte[], byte[]> producer;
  private volatile int[] fed = new int[Payment.MOST_PARTITIONS];

  Feeder(String brokers, long seed) {
    random = new Random(seed);
    settings =
        Map.of(
            "bootstrap.servers", brokers,
            "transactional.id", "feeder",
            "transaction.timeout.ms", 600_000,
            "delivery.timeout.ms", 600_000,
            "max.block.ms", 600_000,
            "metadata.max.age.ms", 2_000,
            "compression.type", "lz4",
            "batch.size", 256 << 10,
            "linger.ms", 100);
  }

  /** A topic that was made again needs a producer that does not remember the old one. */
  void connect() {
    if (producer != null) {
      producer.close();
    }
    producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    producer.initTransactions();
  }

  /** The places of the first payments that will be sent after now. */
  int[] unsent() {
    turn.lock();
    try {
      return fed;
    } finally {
      turn.unlock();
    }
  }

  long offsetOf(Payment payment) {
    var first = offsets.get(payment.part()).floorEntry(payment.seq());
    return first.getValue() + payment.seq() - first.getKey();
  }

  /** How many records are committed, in each partition. */
  int[] fed() {
    return fed;
  }

  void run() throws IOException, InterruptedException, ExecutionException {
    long owed;
    while ((owed = quota - Arrays.stream(fed).sum()) > 0 || !stopping) {
      long next = System.currentTimeMillis() + 1000 / TICKS_A_SECOND;
      turn.lock();
      try {
        if (aborted == 0 || random.nextInt(8) == 0) {
          writeAndAbort();
        }
        write((int) Math.max(TRICKLE, Math.min(owed, rate / TICKS_A_SECOND)));
      } finally {
        turn.unlock();
      }
      Thread.sleep(Math.max(0, next - System.currentTimeMillis()));
    }
  }

  private void write(int records) throws IOException, InterruptedException, ExecutionException {
    int[] next = fed.clone();
    int among = partitions;
    Map<Integer, Future<RecordMetadata>> firsts = new HashMap<>();
    producer.beginTransaction();
    for (int i = 0; i < records; i++) {
      firsts.putIfAbsent(i % among, send(new Payment(i % among, next[i % among]++)));
    }
    try {
      producer.commitTransaction();
      for (var first : firsts.entrySet()) {
        offsets.get(first.getKey()).put(fed[first.getKey()], first.getValue().get().offset());
      }
      fed = next;
    } catch (KafkaException notCommitted) {
      // This throws in turn if the outcome is in doubt, which ends the run.
      producer.abortTransaction();
    }
  }

  private void writeAndAbort() throws IOException {
    producer.beginTransaction();
    for (int i = 0; i < TRICKLE; i++) {
      send(new Payment(i % partitions, -1 - i));
    }
    producer.flush();
    producer.abortTransaction();
    aborted += TRICKLE;
  }

  private Future<RecordMetadata> send(Payment payment) throws IOException {
    var record =
        new ProducerRecord<byte[], byte[]>(TOPIC, payment.part(), null, payment.encode(schemaId));
    record.headers().add(NAME_HEADER, payment.name().getBytes(UTF_8));
    try {
      return producer.send(record);
    } catch (KafkaException failedEarlier) {
      // The commit fails for the same reason.
      return null;
    }
  }
}
