package io.refinery.service.stream;

import io.refinery.service.stream.ledger.Positions;
import io.refinery.service.stream.task.FlowTopology;
import io.refinery.service.stream.task.ReadyVersion;
import io.refinery.service.stream.task.SourceBrake;
import io.refinery.service.stream.task.Supervision;
import io.refinery.service.stream.topic.FlowTopics;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;
import org.jspecify.annotations.Nullable;

/** A flow's Kafka Streams application, started again with growing delays when a fault ends it. */
final class Application {
  private static final Duration FIRST_DELAY = Duration.ofMillis(500);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(30);
  private static final Duration CLOSING = Duration.ofSeconds(10);

  private final Site site;
  private final FlowTopics topics;
  private final Gate gate;
  private final SourceBrake brake = new SourceBrake();
  private final Runnable onFault;
  private @Nullable KafkaStreams streams;
  private int batchBytes;
  private Instant startedAt = Instant.MIN;
  private Instant notBefore = Instant.MIN;
  private Duration delay = FIRST_DELAY;
  private volatile @Nullable String fault;

  Application(Site site, FlowTopics topics, Gate gate, Runnable onFault) {
    this.site = site;
    this.topics = topics;
    this.gate = gate;
    this.onFault = onFault;
  }

  /** Why it has ended, until it starts again. */
  @Nullable String fault() {
    return fault;
  }

  boolean mayStart() {
    return streams == null && !Instant.now().isBefore(notBefore);
  }

  /** Clears away an application that a fault has ended, and sets the time for the next. */
  void stopIfBroken() {
    if (streams != null && fault != null) {
      stop();
      Instant now = Instant.now();
      boolean ranAWhile = now.isAfter(startedAt.plus(LONGEST_DELAY.multipliedBy(2)));
      delay =
          ranAWhile ? FIRST_DELAY : Collections.min(List.of(delay.multipliedBy(2), LONGEST_DELAY));
      notBefore = now.plus(delay);
    }
  }

  void stopUnlessSuits(ReadyVersion version) {
    if (StreamSettings.batchBytes(version) < batchBytes) {
      stop();
    }
  }

  void start(Layout layout, Positions positions, Supervision supervision) {
    // A static member that merely came back would be handed its old partitions, of its old source.
    site.cluster().removeMember(topics.application(), site.folder().memberId());
    // A new group has no offsets, and Kafka forgets those of one that stays empty for a week.
    Map<TopicPartition, Long> offsets = layout.sourceOffsets(positions);
    offsets.putAll(layout.shuffleOffsets(positions));
    site.cluster().seedOffsets(topics.application(), offsets);

    batchBytes = StreamSettings.batchBytes(supervision.newest());
    FlowTopology topology =
        new FlowTopology(
            topics, layout.source(), layout.keySpread(), site.formats(), supervision, site.clock());
    KafkaStreams started =
        new KafkaStreams(
            topology.build(brake), StreamSettings.of(site, topics, batchBytes), new Clients());
    started.setUncaughtExceptionHandler(
        error -> {
          fault = describe(error);
          onFault.run();
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    started.setStateListener(
        (state, before) -> {
          if (state == KafkaStreams.State.PENDING_ERROR && fault == null) {
            fault = "Kafka Streams has shut down";
            onFault.run();
          }
        });
    streams = started;
    startedAt = Instant.now();
    fault = null;
    gate.guard(started);
    started.start();
  }

  void stop() {
    if (streams != null) {
      streams.close(CLOSING);
      streams = null;
    }
  }

  static String describe(Throwable error) {
    Throwable cause = error;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String message = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    return cause instanceof AuthorizationException
        ? "Kafka refuses ("
            + message
            + "); grant the ACLs that docs/access.md lists for this flow's topics"
        : message;
  }

  private final class Clients extends DefaultKafkaClientSupplier {
    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
      return brake.consumer(settings);
    }

    /** Ends a dead predecessor's transaction first, as it hides the group's offsets. */
    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
      if (!(settings.get(ProducerConfig.TRANSACTIONAL_ID_CONFIG) instanceof String id)) {
        return super.getProducer(settings);
      } else if (streams == null) {
        site.cluster().fence(id);
      }
      return new FlowProducer(settings);
    }
  }
}
