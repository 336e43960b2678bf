package io.refinery.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Writes numbered records to a topic in transactions, and aborts about one in eight. Every
 * partition gets as many. They have no keys, so that each stays with its partition as a topic
 * grows.
 */
public final class Feed {
  public static final int MOST_PARTITIONS = 8;
  private static final Duration TICK = Duration.ofMillis(250);
  private static final int MOST_IN_TICK = Integer.getInteger("rate", 20_000) / 4;

  /** What each partition gets in a tick once the quota is used up, so that no flow is ever idle. */
  private static final int TRICKLE = 16;

  public final String topic;
  private final Servers servers;
  private final Function<RecordId, byte[]> value;
  private final Random random;
  private final Lock turn = new ReentrantLock(true);

  /** For each partition, the offset of each transaction's first record, by its place. */
  private final List<TreeMap<Integer, Long>> offsets =
      Stream.generate(TreeMap<Integer, Long>::new).limit(MOST_PARTITIONS).toList();

  private KafkaProducer<byte[], byte[]> producer;
  private Future<?> feeding;
  private volatile int[] committed = new int[MOST_PARTITIONS];
  private volatile int[] begun = committed;
  private volatile int partitions;
  private volatile long quota;
  private volatile long inTick;
  private final AtomicLong aborted = new AtomicLong();
  private volatile boolean stopping;

  public Feed(Servers servers, String topic, Function<RecordId, byte[]> value) {
    this.servers = servers;
    this.topic = topic;
    this.value = value;
    random = new Random(FaultRun.SEED + topic.hashCode());
  }

  /** Makes the topic, with a replica on each broker, and starts the trickle. */
  public void start(int partitionCount) throws Exception {
    partitions = partitionCount;
    create();
    feeding = servers.inBackground("feed of " + topic, this::run);
  }

  /** Makes the topic again, {@link #whileHeld while the feed is held}. */
  public void create() throws Exception {
    try (Admin admin = servers.kafka().admin()) {
      int brokers = admin.describeCluster().nodes().get().size();
      NewTopic wanted =
          new NewTopic(topic, partitions, (short) brokers)
              .configs(Map.of("min.insync.replicas", String.valueOf((brokers + 1) / 2)));
      admin.createTopics(List.of(wanted)).all().get();
    }
    // A producer would go on with the sequence numbers that it had in the old topic.
    if (producer != null) {
      producer.close();
    }
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", servers.bootstrap(),
            "transactional.id", "feed-" + topic,
            "transaction.timeout.ms", 600_000,
            "delivery.timeout.ms", 600_000,
            "max.block.ms", 600_000,
            "metadata.max.age.ms", 2_000,
            "max.in.flight.requests.per.connection", 1,
            "compression.type", "lz4",
            "batch.size", 256 << 10,
            "linger.ms", 100);
    producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    producer.initTransactions();
  }

  public void addPartition() throws Exception {
    int more = partitions + 1;
    try (Admin admin = servers.kafka().admin()) {
      admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(more))).all().get();
    }
    partitions = more;
  }

  /** Brings the records that were ever sent up to this many, in about three seconds if it may. */
  public void sendUpTo(long records) {
    inTick = Math.min(MOST_IN_TICK, Math.max(250, (records - total()) / 12));
    quota = records;
  }

  /** Returns once the quota is sent, and sends no more. */
  public void stop() throws Exception {
    stopping = true;
    feeding.get();
  }

  /** Does something between two transactions. */
  public void whileHeld(Action action) throws Exception {
    turn.lock();
    try {
      action.run();
    } finally {
      turn.unlock();
    }
  }

  /** How many records each partition has been given, in transactions that were committed. */
  public int[] committed() {
    return Arrays.copyOf(committed, partitions);
  }

  /** For each partition, a place from which on every record will be sent after now. */
  public int[] unsent() {
    return Arrays.copyOf(begun, partitions);
  }

  public long total() {
    return Arrays.stream(committed).sum();
  }

  public long aborted() {
    return aborted.get();
  }

  /** Only for a feed that has stopped. */
  public long offsetOf(RecordId id) {
    var first = offsets.get(id.part()).floorEntry(id.seq());
    return first.getValue() + id.seq() - first.getKey();
  }

  private void run() throws Exception {
    try {
      while (total() < quota || !stopping) {
        long next = System.nanoTime() + TICK.toNanos();
        whileHeld(this::tick);
        // Paces the load.
        Thread.sleep(Math.max(0, (next - System.nanoTime()) / 1_000_000));
      }
    } finally {
      producer.close(Duration.ZERO);
    }
  }

  private void tick() throws Exception {
    int among = partitions;
    if (aborted() == 0 || random.nextInt(8) == 0) {
      producer.beginTransaction();
      for (int i = 0; i < TRICKLE * among; i++) {
        send(new RecordId(i % among, -1 - i), new HashMap<>());
      }
      producer.flush();
      producer.abortTransaction();
      aborted.addAndGet((long) TRICKLE * among);
    }
    int each = (int) Math.max(TRICKLE, Math.min(quota - total() + among - 1, inTick) / among);
    int[] next = committed.clone();
    Arrays.setAll(next, part -> committed[part] + (part < among ? each : 0));
    begun = next;
    Map<Integer, Future<RecordMetadata>> firsts = new HashMap<>();
    producer.beginTransaction();
    try {
      for (int part = 0; part < among; part++) {
        for (int seq = committed[part]; seq < next[part]; seq++) {
          send(new RecordId(part, seq), firsts);
        }
      }
      producer.commitTransaction();
    } catch (KafkaException notCommitted) {
      // This throws in turn if the outcome is in doubt, which ends the test.
      producer.abortTransaction();
      return;
    }
    for (var first : firsts.entrySet()) {
      offsets.get(first.getKey()).put(committed[first.getKey()], first.getValue().get().offset());
    }
    committed = next;
  }

  private void send(RecordId id, Map<Integer, Future<RecordMetadata>> firsts) {
    var record = new ProducerRecord<byte[], byte[]>(topic, id.part(), null, value.apply(id));
    record.headers().add(RecordId.HEADER, id.toString().getBytes(UTF_8));
    firsts.putIfAbsent(id.part(), producer.send(record));
  }
}
