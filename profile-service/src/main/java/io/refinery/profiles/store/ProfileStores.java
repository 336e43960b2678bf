package io.refinery.profiles.store;

import static java.util.Objects.requireNonNull;
import static org.apache.kafka.streams.StreamsConfig.consumerPrefix;
import static org.apache.kafka.streams.StreamsConfig.mainConsumerPrefix;
import static org.apache.kafka.streams.StreamsConfig.producerPrefix;

import io.refinery.contracts.UnavailableException;
import io.refinery.profiles.config.ProfileSettings;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.SharedRocksDb;
import io.refinery.service.cluster.Worker;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyQueryMetadata;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.state.HostInfo;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.apache.kafka.streams.state.Stores;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The Kafka Streams application that keeps the statistics. Each topic's are in one store. */
public final class ProfileStores implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(ProfileStores.class);
  private static final Duration PURGE = Duration.ofSeconds(30);
  private static final String SEGMENT_BYTES = String.valueOf(32 << 20);

  private final KafkaAccess kafka;
  private final Cluster cluster;
  private final ProfileSettings settings;
  private final String instance;
  private final InstantSource clock;
  private final Worker worker = new Worker("stores", this::keepRunning);
  private volatile @Nullable KafkaStreams streams;
  private Instant nextPurge = Instant.now().plus(PURGE);

  public ProfileStores(
      KafkaAccess kafka,
      Cluster cluster,
      ProfileSettings settings,
      String instance,
      InstantSource clock) {
    this.kafka = kafka;
    this.cluster = cluster;
    this.settings = settings;
    this.instance = instance;
    this.clock = clock;
  }

  public void start() {
    worker.start();
  }

  /** Whether the topic of changes is there to be written. */
  public boolean hasStarted() {
    return streams != null;
  }

  /** The address of the instance that has a topic's store, or null if that is this one. */
  public @Nullable String otherOwner(String topicId) {
    HostInfo owner = place(topicId).activeHost();
    return owner.equals(HostInfo.buildFromEndpoint(settings.address()))
        ? null
        : "http://"
            + (owner.host().contains(":") ? "[" + owner.host() + "]" : owner.host())
            + ":"
            + owner.port();
  }

  /**
   * Reads a topic's store, which is this instance's. Throws an {@link UnavailableException} while
   * it is moved or restored.
   */
  public <T> T read(String topicId, Function<ProfileStoreReader, T> reader) {
    var store =
        StoreQueryParameters.fromNameAndType(
                ProfileProcessor.STORE, QueryableStoreTypes.<Bytes, byte[]>keyValueStore())
            .withPartition(place(topicId).partition());
    try {
      return reader.apply(new ProfileStoreReader(requireNonNull(streams).store(store), topicId));
    } catch (InvalidStateStoreException e) {
      throw restoring(e);
    }
  }

  private KeyQueryMetadata place(String topicId) {
    KafkaStreams running = streams;
    try {
      KeyQueryMetadata place =
          running == null
              ? null
              : running.queryMetadataForKey(
                  ProfileProcessor.STORE, topicId, new StringSerializer());
      if (place == null || place.activeHost().equals(HostInfo.unavailable())) {
        throw restoring(null);
      }
      return place;
    } catch (StreamsException | IllegalStateException e) {
      throw restoring(e);
    }
  }

  private static UnavailableException restoring(@Nullable Throwable cause) {
    return new UnavailableException(
        "the profile service is still reading its statistics from Kafka; try again", cause);
  }

  private void keepRunning(BooleanSupplier running) {
    KafkaStreams current = streams;
    if (current == null || current.state() == KafkaStreams.State.ERROR) {
      // Changes stay until they are stored, however long that takes.
      cluster.create(
          settings.changesTopic(),
          settings.partitions(),
          Map.of(
              "cleanup.policy",
              "delete",
              "retention.ms",
              "-1",
              "retention.bytes",
              "-1",
              "segment.bytes",
              SEGMENT_BYTES));
      createChangelog();
      launch(running);
    } else if (Instant.now().isAfter(nextPurge)) {
      nextPurge = Instant.now().plus(PURGE);
      cluster.purgeReadBy(settings.application());
    }
  }

  /** Kafka Streams would make it with the cluster's default replication. */
  private void createChangelog() {
    int partitions = cluster.partitions(settings.changesTopic()).size();
    if (partitions == 0) {
      throw new UnavailableException("the topic " + settings.changesTopic() + " is not ready yet");
    }
    cluster.create(
        settings.application() + "-" + ProfileProcessor.STORE + "-changelog",
        partitions,
        Map.of("cleanup.policy", "compact", "segment.bytes", SEGMENT_BYTES));
  }

  private synchronized void launch(BooleanSupplier running) {
    if (running.getAsBoolean()) {
      KafkaStreams started = new KafkaStreams(topology(), configuration());
      started.setUncaughtExceptionHandler(
          fault -> {
            LOG.error("The stores failed, and start again", fault);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
          });
      started.start();
      streams = started;
    }
  }

  private Topology topology() {
    return new Topology()
        .addSource(
            "changes",
            new StringDeserializer(),
            new ByteArrayDeserializer(),
            settings.changesTopic())
        .addProcessor("keep", () -> new ProfileProcessor(settings.retention(), clock), "changes")
        .addStateStore(
            Stores.keyValueStoreBuilder(
                Stores.persistentKeyValueStore(ProfileProcessor.STORE),
                Serdes.Bytes(),
                Serdes.ByteArray()),
            "keep");
  }

  private StreamsConfig configuration() {
    Map<String, Object> all = new HashMap<>(kafka.clientSettings());
    all.put(StreamsConfig.APPLICATION_ID_CONFIG, settings.application());
    all.put(StreamsConfig.APPLICATION_SERVER_CONFIG, settings.address());
    all.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    all.put(StreamsConfig.STATE_DIR_CONFIG, settings.data().toString());
    all.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, SharedRocksDb.class);
    all.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
    all.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    // Queries need not wait for a commit: whatever a store holds comes from committed changes.
    all.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 1_000);
    // A change may be large, and folding one slow, so few are taken at a time.
    all.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 32);
    all.put(mainConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 32);
    all.put(consumerPrefix(ConsumerConfig.FETCH_MAX_BYTES_CONFIG), 4 << 20);
    all.put(mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), instance);
    all.put(mainConsumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 10_000);
    all.put(producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), 30_000);
    all.put(producerPrefix(ProducerConfig.COMPRESSION_TYPE_CONFIG), "lz4");
    all.put(producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG), 10);
    all.putAll(kafka.streamsTimeouts());
    return new StreamsConfig(all);
  }

  @Override
  public void close() {
    worker.close();
    synchronized (this) {
      KafkaStreams running = streams;
      if (running != null) {
        running.close(Duration.ofSeconds(10));
      }
    }
  }
}
