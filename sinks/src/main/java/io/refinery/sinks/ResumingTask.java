package io.refinery.sinks;

import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Sinks;
import io.refinery.contracts.UnavailableException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A task that trusts only its destination to say where it stands. Whenever it is in doubt, after a
 * rebalance or an outage, it drops what it holds, claims its partitions anew and seeks to there.
 */
public abstract class ResumingTask extends SinkTask {
  private static final Logger LOG = LoggerFactory.getLogger(ResumingTask.class);
  private static final long TICK_MILLIS = 250;
  private static final long LONGEST_REST_MILLIS = 4_000;
  private static final int LONGEST_REASON = 1_000;

  private final Set<TopicPartition> assigned = new HashSet<>();
  // Where to read again from: the destination's offset, or else the first that came.
  private final Map<TopicPartition, Long> safe = new HashMap<>();
  private Map<String, String> settings = Map.of();
  private @Nullable Destination destination;
  private @Nullable String waitingFor;
  private long restMillis = TICK_MILLIS;
  private Instant restUntil = Instant.MIN;

  protected abstract Destination connect(Map<String, String> given, DeadLetterSender refusals);

  /** Whether the same work may succeed later. Any other failure ends the task. */
  protected boolean isOutage(DataFailure failure) {
    return failure instanceof UnavailableException;
  }

  @Override
  public final void start(Map<String, String> given) {
    settings = Map.copyOf(given);
  }

  @Override
  public final void open(Collection<TopicPartition> partitions) {
    assigned.addAll(partitions);
    disconnect();
    restUntil = Instant.MIN;
  }

  @Override
  public final void close(Collection<TopicPartition> partitions) {
    partitions.forEach(assigned::remove);
    safe.keySet().retainAll(assigned);
    disconnect();
  }

  @Override
  public final void put(Collection<SinkRecord> records) {
    // Without this, an idle task is not called again until the worker's next commit.
    context.timeout(TICK_MILLIS);
    for (SinkRecord record : records) {
      safe.putIfAbsent(Records.partitionOf(record), record.originalKafkaOffset());
    }
    try {
      if (destination != null) {
        write(destination, List.copyOf(records));
      } else if (!assigned.isEmpty() && Instant.now().isAfter(restUntil)) {
        resume();
      }
    } catch (OwnershipLostException passing) {
      rest(String.valueOf(passing.getMessage()));
    } catch (DataFailure failure) {
      if (!isOutage(failure)) {
        throw failure;
      }
      rest(String.valueOf(failure.getMessage()));
    }
  }

  /** These offsets only show the lag. They are also the one way for a running task to say more. */
  @Override
  public final Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> consumed) {
    String state = waitingFor == null ? Sinks.WRITING : Sinks.WAITING + waitingFor;
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    consumed.forEach(
        (partition, position) -> {
          long offset = Math.min(position.offset(), safe.getOrDefault(partition, Long.MAX_VALUE));
          offsets.put(partition, new OffsetAndMetadata(offset, state));
        });
    return offsets;
  }

  @Override
  public final void stop() {
    disconnect();
  }

  @Override
  public final String version() {
    return RowSinkConnector.VERSION;
  }

  /**
   * The records that came meanwhile are dropped, and come again if they are still to be written.
   */
  private void resume() {
    Destination reached = connect(settings, new DeadLetterSender(context.errantRecordReporter()));
    destination = reached;
    for (TopicPartition partition : assigned) {
      reached.claim(partition).ifPresent(offset -> safe.put(partition, offset));
    }
    context.offset(new HashMap<>(safe));
    context.resume(assigned.toArray(TopicPartition[]::new));
    context.requestCommit();
  }

  private void write(Destination to, List<SinkRecord> records) {
    records.forEach(this::requireNew);
    Map<TopicPartition, Long> before = Map.copyOf(safe);
    safe.putAll(to.write(records));
    if (waitingFor != null || !safe.equals(before)) {
      context.requestCommit();
    }
    waitingFor = null;
    restMillis = safe.equals(before) ? restMillis : TICK_MILLIS;
  }

  /** A consumer that is sent past the end of a partition starts again at its beginning. */
  private void requireNew(SinkRecord record) {
    TopicPartition partition = Records.partitionOf(record);
    long next = safe.getOrDefault(partition, 0L);
    if (record.originalKafkaOffset() < next) {
      throw new ConnectException(
          "%s was written up to offset %d, but ends before that; if the topic was made anew, give the sink a new name or folder"
              .formatted(partition, next));
    }
  }

  private void rest(String reason) {
    disconnect();
    String brief = reason.substring(0, Math.min(reason.length(), LONGEST_REASON));
    if (!brief.equals(waitingFor)) {
      LOG.warn("The sink {} waits: {}", settings.get("name"), brief);
    }
    waitingFor = brief;
    restUntil = Instant.now().plusMillis(restMillis);
    restMillis = Math.min(restMillis * 2, LONGEST_REST_MILLIS);
    context.pause(assigned.toArray(TopicPartition[]::new));
    context.requestCommit();
  }

  private void disconnect() {
    Destination open = destination;
    destination = null;
    if (open != null) {
      open.close();
    }
  }
}
