package io.refinery.stream.kafka.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Topics;
import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredInstanceStatus;
import io.refinery.contracts.stored.stream.StoredPlacement;
import io.refinery.contracts.stored.stream.StoredProgress;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The compacted topic in which flows' placements and statuses are published, and this instance's
 * copy of it. A key is an application's id, a slash and a kind. A write returns once the copy has
 * it, or else throws a {@link KafkaException} within seconds.
 */
public final class StatusLog implements AutoCloseable {
  public static final TopicPartition TOPIC = new TopicPartition(Topics.PREFIX + "stream-status", 0);

  private static final Logger LOG = LoggerFactory.getLogger(StatusLog.class);
  private static final AvroCodec<StoredPlacement> PLACEMENTS =
      new AvroCodec<>(StoredPlacement.class);
  private static final AvroCodec<StoredInstanceStatus> STATUSES =
      new AvroCodec<>(StoredInstanceStatus.class);
  private static final AvroCodec<StoredProgress> PROGRESS = new AvroCodec<>(StoredProgress.class);
  private static final String OF_PLACEMENT = "placement";
  private static final String OF_INSTANCE = "instance";
  private static final String OF_PROGRESS = "progress";
  private static final String OF_REQUEST = "request";
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofSeconds(1);

  private final KafkaAccess kafka;
  private final Cluster cluster;
  private final Consumer<String> onChange;
  private final Worker worker = new Worker("stream-status", this::follow);
  private final Object advanced = new Object();
  private volatile Map<String, PublishedStatus> flows = new ConcurrentHashMap<>();
  private volatile long position = -1;
  private volatile @Nullable KafkaException fault;
  private volatile @Nullable KafkaConsumer<byte[], byte[]> reading;
  private volatile @Nullable Producer<byte[], byte[]> producer;

  /**
   * @param onChange is given the id of an application whose status has changed, and must not wait
   */
  public StatusLog(KafkaAccess kafka, Cluster cluster, Consumer<String> onChange) {
    this.kafka = kafka;
    this.cluster = cluster;
    this.onChange = onChange;
  }

  public void start() {
    worker.start();
  }

  /** Whether the topic has been read to its end once. */
  public boolean isLoaded() {
    return position >= 0;
  }

  /** Why the topic cannot be read, if so. */
  public @Nullable KafkaException fault() {
    return fault;
  }

  public PublishedStatus of(String application) {
    return flows.getOrDefault(application, PublishedStatus.NONE);
  }

  Map<String, PublishedStatus> all() {
    return Map.copyOf(flows);
  }

  public void publish(String application, String instance, StoredInstanceStatus status) {
    if (!status.equals(of(application).statuses().get(instance))) {
      readBack(send(application, OF_INSTANCE + "/" + instance, STATUSES.encode(status)));
    }
  }

  public void publish(String application, StoredProgress progress) {
    if (!progress.equals(of(application).progress())) {
      readBack(send(application, OF_PROGRESS, PROGRESS.encode(progress)));
    }
  }

  /** Asks a flow's reporter for fresh figures, and says whether they came in time. */
  public boolean ask(String application, Duration patience) {
    long asked = Cluster.answer(send(application, OF_REQUEST, new byte[0])).offset();
    return await(
        patience,
        () -> {
          StoredProgress progress = of(application).progress();
          return progress != null && progress.getAnswered() >= asked;
        });
  }

  /** Also drops the statuses of the instances that these leave out. */
  void place(Map<String, StoredPlacement> placements) {
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    placements.forEach(
        (application, placement) -> {
          sent.add(send(application, OF_PLACEMENT, PLACEMENTS.encode(placement)));
          PublishedStatus before = of(application);
          before.statuses().keySet().stream()
              .filter(
                  instance ->
                      !placement.getInstances().contains(instance)
                          || !before.instances().contains(instance))
              .forEach(instance -> sent.add(send(application, OF_INSTANCE + "/" + instance, null)));
        });
    sent.forEach(this::readBack);
  }

  public void remove(String application) {
    if (!awaitLoaded(PATIENCE)) {
      throw new TimeoutException("the topic " + TOPIC.topic() + " has not been read yet");
    }
    PublishedStatus status = of(application);
    if (!status.equals(PublishedStatus.NONE)) {
      List<String> kinds = new ArrayList<>(List.of(OF_PLACEMENT, OF_PROGRESS, OF_REQUEST));
      status.statuses().keySet().forEach(instance -> kinds.add(OF_INSTANCE + "/" + instance));
      kinds.stream().map(kind -> send(application, kind, null)).toList().forEach(this::readBack);
    }
  }

  public boolean awaitLoaded(Duration patience) {
    return await(patience, () -> isLoaded() || fault != null) && isLoaded();
  }

  private Future<RecordMetadata> send(String application, String kind, byte @Nullable [] value) {
    Producer<byte[], byte[]> own = producer;
    if (own == null) {
      throw new TimeoutException("the topic " + TOPIC.topic() + " is not ready yet");
    }
    byte[] key = (application + "/" + kind).getBytes(UTF_8);
    try {
      return own.send(new ProducerRecord<>(TOPIC.topic(), 0, key, value));
    } catch (IllegalStateException closed) {
      throw new KafkaException(closed);
    }
  }

  private void readBack(Future<RecordMetadata> sent) {
    long offset = Cluster.answer(sent).offset();
    if (!await(PATIENCE, () -> position > offset)) {
      throw new TimeoutException("no answer from " + TOPIC);
    }
  }

  private boolean await(Duration patience, BooleanSupplier condition) {
    long deadline = System.nanoTime() + patience.toNanos();
    synchronized (advanced) {
      try {
        while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
          TimeUnit.NANOSECONDS.timedWait(advanced, deadline - System.nanoTime());
        }
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
    return condition.getAsBoolean();
  }

  private void follow(BooleanSupplier running) {
    try {
      String id = cluster.findOrCreate(TOPIC.topic(), 1, settingsOfTopic()).id();
      long end = requireNonNull(cluster.offsets(List.of(TOPIC), OffsetSpec.latest()).get(TOPIC));
      KafkaConsumer<byte[], byte[]> consumer = consumer();
      Producer<byte[], byte[]> own = newProducer();
      reading = consumer;
      try {
        consumer.assign(List.of(TOPIC));
        load(consumer, end, own, running);
        tail(consumer, id, running);
      } finally {
        producer = null;
        own.close(Duration.ZERO);
        consumer.close(CloseOptions.timeout(Duration.ZERO));
      }
    } catch (WakeupException closing) {
      // The worker ends.
    } catch (KafkaException e) {
      fault = e;
      advanceTo(position);
      throw e;
    }
  }

  /** The old copy stands until the new one is whole. */
  private void load(
      KafkaConsumer<byte[], byte[]> consumer,
      long end,
      Producer<byte[], byte[]> writer,
      BooleanSupplier running) {
    Map<String, PublishedStatus> read = new ConcurrentHashMap<>();
    while (consumer.position(TOPIC) < end && running.getAsBoolean()) {
      consumer.poll(POLL).forEach(record -> take(record, read));
    }
    Set<String> changed = new HashSet<>(flows.keySet());
    changed.addAll(read.keySet());
    flows = read;
    producer = writer;
    fault = null;
    changed.forEach(onChange);
    advanceTo(consumer.position(TOPIC));
  }

  /** Returns if the topic is deleted. */
  private void tail(KafkaConsumer<byte[], byte[]> consumer, String id, BooleanSupplier running) {
    Instant nextLook = Instant.now().plus(PATIENCE);
    while (running.getAsBoolean()) {
      Set<String> changed = new HashSet<>();
      var records = consumer.poll(POLL);
      records.forEach(record -> changed.add(take(record, flows)));
      changed.forEach(onChange);
      records.nextOffsets().values().forEach(next -> advanceTo(next.offset()));
      if (Instant.now().isAfter(nextLook)) {
        nextLook = Instant.now().plus(PATIENCE);
        if (!id.equals(cluster.ids(List.of(TOPIC.topic())).get(TOPIC.topic()))) {
          return;
        }
      }
    }
  }

  private void advanceTo(long offset) {
    synchronized (advanced) {
      position = offset;
      advanced.notifyAll();
    }
  }

  /** Gives the record's application. */
  private static String take(
      ConsumerRecord<byte[], byte[]> record, Map<String, PublishedStatus> into) {
    String[] key = (record.key() == null ? "" : new String(record.key(), UTF_8)).split("/", 3);
    byte[] value = record.value();
    PublishedStatus before = into.getOrDefault(key[0], PublishedStatus.NONE);
    try {
      PublishedStatus after =
          switch (key.length == 1 ? "" : key[1]) {
            case OF_PLACEMENT ->
                before.withPlacement(value == null ? null : PLACEMENTS.decode(value));
            case OF_INSTANCE ->
                before.withStatus(
                    key[key.length - 1], value == null ? null : STATUSES.decode(value));
            case OF_PROGRESS -> before.withProgress(value == null ? null : PROGRESS.decode(value));
            case OF_REQUEST -> before.withRequest(value == null ? -1 : record.offset());
            default -> before;
          };
      into.compute(key[0], (same, old) -> after.equals(PublishedStatus.NONE) ? null : after);
    } catch (IllegalArgumentException unreadable) {
      LOG.warn("The status of {} is passed over: {}", key[0], unreadable.getMessage());
    }
    return key[0];
  }

  private static Map<String, String> settingsOfTopic() {
    return Map.of(
        TopicConfig.CLEANUP_POLICY_CONFIG,
        TopicConfig.CLEANUP_POLICY_COMPACT,
        // The newest segment is not compacted, and each start reads all of it.
        TopicConfig.SEGMENT_BYTES_CONFIG,
        String.valueOf(4 * 1024 * 1024));
  }

  private KafkaConsumer<byte[], byte[]> consumer() {
    Map<String, Object> settings = new HashMap<>(kafka.clientSettings());
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) POLL.toMillis());
    settings.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
    settings.put(ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  private Producer<byte[], byte[]> newProducer() {
    Map<String, Object> settings = new HashMap<>(kafka.clientSettings());
    settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
    settings.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Topics.INTERNAL_RECORD_BYTES);
    // A topic that was just made may refuse a first batch, and then for good if it takes the
    // second.
    settings.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
    for (String timeout :
        List.of(
            ProducerConfig.MAX_BLOCK_MS_CONFIG,
            ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
            ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG)) {
      settings.put(timeout, (int) PATIENCE.toMillis());
    }
    settings.put(ProducerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  @Override
  public void close() {
    worker.close(() -> Optional.ofNullable(reading).ifPresent(KafkaConsumer::wakeup));
  }
}
