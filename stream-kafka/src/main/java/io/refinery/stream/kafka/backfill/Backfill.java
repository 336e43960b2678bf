package io.refinery.stream.kafka.backfill;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Topics;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.plan.Plan;
import io.refinery.runner.TopicSinks;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * A run's records wait on disk until its last row, and are then sent in one transaction. So a run
 * that fails writes nothing, and readers are held up only for as long as the sending takes.
 */
public final class Backfill implements TopicSinks {
  private static final Duration LEAST_TIME = Duration.ofMinutes(1);

  /** The default of a broker's transaction.max.timeout.ms. */
  private static final Duration MOST_TIME = Duration.ofMinutes(15);

  private static final long SLOWEST_BYTES_A_SECOND = 256 * 1024;
  private static final Duration TO_ABORT = Duration.ofSeconds(10);

  private final String bootstrap;
  private final Cluster cluster;
  private final @Nullable SchemaRegistry registry;
  private final HeldRecords held = new HeldRecords();
  private final Thread onStop = new Thread(this::abortIfOpen, "abort-backfill");
  private String flowName = "";
  private volatile @Nullable KafkaProducer<byte[], byte[]> producer;

  public static final class Provider implements TopicSinks.Provider {
    @Override
    public TopicSinks connect(String bootstrap, @Nullable String registry) {
      return new Backfill(bootstrap, registry);
    }
  }

  private Backfill(String bootstrap, @Nullable String registryUrl) {
    this.bootstrap = bootstrap;
    try {
      registry = registryUrl == null ? null : new SchemaRegistry(registryUrl);
      cluster = Cluster.forOneTry(KafkaAccess.ofVariables(System.getenv(), bootstrap));
    } catch (KafkaException | IllegalArgumentException unfit) {
      held.close();
      throw new DataRefusal(
          causeOf(unfit) + "; check --bootstrap, --registry and REFINERY_KAFKA_*");
    }
    Runtime.getRuntime().addShutdownHook(onStop);
  }

  @Override
  public RowSink open(Flow flow, Plan plan, int place, Consumer<Problem> notes) {
    flowName = flow.name();
    try {
      return new TopicSink(
          flow.targets().get(place).topics().stream()
              .map(topic -> new BackfilledTopic(cluster, registry, flow, plan, place, topic, notes))
              .toList(),
          held,
          this::explained);
    } catch (KafkaException | UnavailableException e) {
      throw explained(e);
    }
  }

  @Override
  public void send() {
    try {
      if (held.bytes() > 0) {
        sendHeld();
      }
    } catch (KafkaException e) {
      throw explained(e);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the first failure.
  private void sendHeld() {
    // A run that is killed holds readers up for this long, unless the same flow runs again.
    Duration time = LEAST_TIME.plusSeconds(held.bytes() / SLOWEST_BYTES_A_SECOND);
    KafkaProducer<byte[], byte[]> sending =
        cluster.producer(
            Map.of(
                "transactional.id",
                Topics.PREFIX + "backfill." + flowName,
                "transaction.timeout.ms",
                (int) Math.min(time.toMillis(), MOST_TIME.toMillis()),
                "delivery.timeout.ms",
                (int) LEAST_TIME.toMillis(),
                "max.block.ms",
                LEAST_TIME.toMillis(),
                "max.request.size",
                Topics.INTERNAL_RECORD_BYTES,
                "buffer.memory",
                32L << 20,
                "batch.size",
                256 << 10,
                "linger.ms",
                20),
            new ByteArraySerializer());
    producer = sending;
    sending.initTransactions();
    sending.beginTransaction();
    AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    held.forEach(record -> sending.send(record, (sent, e) -> failure.compareAndSet(null, e)));
    sending.flush();
    if (failure.get() != null) {
      throw new KafkaException(failure.get());
    }
  }

  @Override
  public void commit() {
    KafkaProducer<byte[], byte[]> sending = producer;
    try {
      if (sending != null) {
        sending.commitTransaction();
      }
    } catch (TimeoutException silence) {
      throw new DataFailure(
          "Kafka at %s did not answer the commit, so the topics have all of this run's records or none; look before you run it again"
              .formatted(bootstrap));
    } catch (KafkaException refused) {
      throw explained(refused);
    }
  }

  private DataFailure explained(RuntimeException thrown) {
    String cause =
        thrown instanceof UnavailableException away
            ? away.reason()
            : thrown instanceof TimeoutException ? "it does not answer" : causeOf(thrown);
    return new DataFailure("nothing was written to Kafka at " + bootstrap + ": " + cause);
  }

  private static String causeOf(Throwable thrown) {
    return thrown.getCause() == null
        ? String.valueOf(thrown.getMessage())
        : causeOf(thrown.getCause());
  }

  /** A producer that is closed in good time aborts the transaction that it has open. */
  private void abortIfOpen() {
    KafkaProducer<byte[], byte[]> sending = producer;
    if (sending != null) {
      sending.close(TO_ABORT);
    }
  }

  @Override
  public void close() {
    try (held;
        cluster) {
      abortIfOpen();
      Runtime.getRuntime().removeShutdownHook(onStop);
    }
  }
}
