package io.refinery.stream.kafka;

import io.refinery.stream.context.Supervision;
import io.refinery.stream.kafka.client.FlowProducer;
import io.refinery.stream.kafka.client.SourceBrake;
import io.refinery.stream.kafka.client.SourceCursors;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.kafka.topic.Topic;
import io.refinery.stream.kafka.topology.FlowTopology;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.version.ReadyVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;
import org.jspecify.annotations.Nullable;

/** A flow's Kafka Streams application, started again with growing delays when a fault ends it. */
final class StreamsApplication {
  private static final Duration FIRST_DELAY = Duration.ofMillis(500);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(30);
  private static final Duration CLOSING = Duration.ofSeconds(10);
  private static final Duration ABANDONING = Duration.ofSeconds(2);
  private static final Duration HUNG = Duration.ofMinutes(1);

  private final RuntimeContext context;
  private final FlowTopics topics;
  private final PauseControl gate;
  private final VersionFloor floor;
  private final Runnable onFault;
  private final Map<String, TopicConstraints> written = new HashMap<>();
  private volatile @Nullable KafkaStreams streams;
  private volatile @Nullable Clients clients;
  private int batchBytes;
  private Instant startedAt = Instant.MIN;
  private Instant notBefore = Instant.MIN;
  private Duration delay = FIRST_DELAY;
  private volatile @Nullable String fault;

  StreamsApplication(
      RuntimeContext context,
      FlowTopics topics,
      PauseControl gate,
      VersionFloor floor,
      Runnable onFault) {
    this.context = context;
    this.topics = topics;
    this.gate = gate;
    this.floor = floor;
    this.onFault = onFault;
  }

  /** Why it has ended, until it starts again. */
  @Nullable String fault() {
    return fault;
  }

  /** The likely reason why a flow that should run commits nothing. */
  String hindrance() {
    KafkaStreams current = streams;
    Clients own = clients;
    if (current != null && current.state() == KafkaStreams.State.REBALANCING) {
      return "tasks are moving between instances, or restoring their state";
    }
    return own != null && own.brake.sinceLastPoll().compareTo(CLOSING) > 0
        ? "Kafka does not take the flow's records; see whether its topics have all their replicas"
        : "see the log of the instance that has the work";
  }

  boolean mayStart() {
    return streams == null && !Instant.now().isBefore(notBefore);
  }

  /** Clears away an application that a fault has ended, and sets the time for the next. */
  void stopIfBroken() {
    Clients own = clients;
    if (own != null && fault == null && own.brake.sinceLastPoll().compareTo(HUNG) > 0) {
      fault = "Kafka has not taken the flow's records for a minute";
    }
    if (streams != null && fault != null) {
      stop();
      Instant now = Instant.now();
      boolean ranAWhile = now.isAfter(startedAt.plus(LONGEST_DELAY.multipliedBy(2)));
      delay =
          ranAWhile ? FIRST_DELAY : Collections.min(List.of(delay.multipliedBy(2), LONGEST_DELAY));
      notBefore = now.plus(delay);
    }
  }

  /** A producer keeps its batch size, and what it first heard of a topic's partitions. */
  void stopUnlessSuits(ReadyVersion version) {
    for (TopicConstraints topic : version.written()) {
      TopicConstraints before = written.put(topic.topic(), topic);
      if (before != null && !before.topicId().equals(topic.topicId())) {
        abandon();
      } else if (before != null && before.partitions() != topic.partitions()) {
        stop();
      }
    }
    if (StreamSettings.batchBytes(version) < batchBytes) {
      stop();
    }
  }

  void start(TopicLayout layout, Supervision supervision) {
    // A static member that merely came back would be handed its old partitions, of its old source.
    context.cluster().removeMember(topics.application(), context.folder().memberId());
    SourceCursors cursors =
        new SourceCursors(
            layout.sources().all(), layout::startOf, () -> stillHas(layout.sources().all()));
    Clients own = new Clients(new SourceBrake(cursors, floor::askToRead));
    batchBytes = StreamSettings.batchBytes(supervision.newest());
    FlowTopology topology =
        new FlowTopology(
            topics,
            layout.sourcesOfTasks(),
            layout.keySpread(),
            context.formats(),
            supervision,
            context.clock());
    KafkaStreams started =
        new KafkaStreams(
            topology.build(own.brake), StreamSettings.of(context, topics, batchBytes), own);
    started.setUncaughtExceptionHandler(
        error -> {
          if (!own.dismissed) {
            fault = describe(error);
            onFault.run();
          }
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    started.setStateListener(
        (state, before) -> {
          if (state == KafkaStreams.State.PENDING_ERROR && fault == null && !own.dismissed) {
            fault = "Kafka Streams has shut down";
            onFault.run();
          }
        });
    streams = started;
    clients = own;
    startedAt = Instant.now();
    fault = null;
    gate.guard(started);
    started.start();
  }

  void stop() {
    stopWithin(CLOSING);
  }

  /** Stops an application that may never commit again, as one of its topics is gone. */
  void abandon() {
    stopWithin(ABANDONING);
  }

  private void stopWithin(Duration patience) {
    KafkaStreams current = streams;
    Clients own = clients;
    if (current != null && own != null) {
      own.dismissed = true;
      if (!current.close(patience)) {
        // A transactional producer waits for ever, and its thread would keep the stores locked.
        own.closeProducer();
        current.close(CLOSING);
      }
      streams = null;
      clients = null;
    }
  }

  private boolean stillHas(List<Topic> sources) {
    try {
      if (context.cluster().stillHas(sources)) {
        return true;
      }
    } catch (KafkaException unanswered) {
      // The supervisor finds out what is wrong.
    }
    onFault.run();
    return false;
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
    private final SourceBrake brake;
    private volatile @Nullable FlowProducer producer;
    private volatile boolean dismissed;

    Clients(SourceBrake brake) {
      this.brake = brake;
    }

    void closeProducer() {
      FlowProducer current = producer;
      if (current != null) {
        current.cutOff();
      }
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
      return brake.consumer(settings);
    }

    /** Ends a dead predecessor's transaction first, as it hides the group's offsets. */
    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
      if (!(settings.get(ProducerConfig.TRANSACTIONAL_ID_CONFIG) instanceof String id)) {
        return super.getProducer(settings);
      } else if (dismissed) {
        throw new KafkaException("the flow has stopped, and must not fence its successor");
      } else if (producer == null) {
        context.cluster().fence(id);
      }
      FlowProducer next = new FlowProducer(settings);
      producer = next;
      return next;
    }
  }
}
