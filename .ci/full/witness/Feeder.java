import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes payments in transactions, and aborts about one in eight. */
final class Feeder {
  static final String TOPIC = "payments";
  private static final int TICKS_A_SECOND = 4;

  /** What flows once the quota is used up, so that no fault meets an idle flow. */
  private static final int TRICKLE = 50;

  volatile int partitions;
  volatile int schemaId;
  volatile long quota;
  volatile int rate;
  volatile boolean stopping;
  volatile long aborted;

  private final KafkaProducer<byte[], byte[]> producer;
  private final Random random;
  private volatile int[] fed = new int[Payment.MOST_PARTITIONS];

  Feeder(String brokers, long seed) {
    random = new Random(seed);
    Map<String, Object> settings =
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
    producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** How many records are committed, in each partition. */
  int[] fed() {
    return fed;
  }

  void run() throws IOException, InterruptedException {
    producer.initTransactions();
    long owed;
    while ((owed = quota - Arrays.stream(fed).sum()) > 0 || !stopping) {
      long next = System.currentTimeMillis() + 1000 / TICKS_A_SECOND;
      if (aborted == 0 || random.nextInt(8) == 0) {
        writeAndAbort();
      }
      write((int) Math.max(TRICKLE, Math.min(owed, rate / TICKS_A_SECOND)));
      Thread.sleep(Math.max(0, next - System.currentTimeMillis()));
    }
  }

  private void write(int records) throws IOException {
    int[] next = fed.clone();
    int among = partitions;
    producer.beginTransaction();
    for (int i = 0; i < records; i++) {
      send(new Payment(i % among, next[i % among]++));
    }
    try {
      producer.commitTransaction();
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

  private void send(Payment payment) throws IOException {
    byte[] key = payment.key().getBytes(UTF_8);
    try {
      producer.send(new ProducerRecord<>(TOPIC, payment.part(), key, payment.encode(schemaId)));
    } catch (KafkaException failedEarlier) {
      // The commit fails for the same reason.
    }
  }
}
