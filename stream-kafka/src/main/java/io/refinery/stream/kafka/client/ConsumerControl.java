package io.refinery.stream.kafka.client;

import static java.util.Objects.requireNonNull;

import io.refinery.stream.record.Header;
import io.refinery.stream.replay.Rewind;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Stops fetching from a source partition while many of its rows are away at keyed steps. Without
 * it, a backlog would pour into the shuffle, all of it under the version of that moment. Its
 * consumer also follows the {@link SourceCursors}, goes back for a {@link Rewind}, and leaves its
 * fetching to the {@link IdleWatch} while it is idle. Each thread has one.
 */
public final class ConsumerControl {
  static final Duration IDLE_AFTER = Duration.ofSeconds(2);

  /** Long enough for the rounds of a rebalance. */
  private static final Duration ROUSED = Duration.ofSeconds(10);

  /** So many unread records are more than come in while a task commits. */
  private static final long BACKLOG = 10_000;

  private static final ThreadLocal<ConsumerControl> OF_THREAD = new ThreadLocal<>();

  private final Map<TopicPartition, BooleanSupplier> crowded = new ConcurrentHashMap<>();

  private final Map<TopicPartition, Supplier<Rewind.@Nullable Seek>> seeks =
      new ConcurrentHashMap<>();

  private final Set<TopicPartition> backlogs = ConcurrentHashMap.newKeySet();
  private final RecordBatches batches = new RecordBatches();
  private final SourceCursors cursors;
  private final Supplier<BooleanSupplier> askToRead;
  private final IdleWatch.Sleeper sleeper;
  private volatile long polledAt = System.nanoTime();
  private volatile boolean closed;

  /**
   * @param askToRead is called for each task that begins, and tells when it may read its source
   */
  public ConsumerControl(
      SourceCursors cursors, Supplier<BooleanSupplier> askToRead, IdleWatch idle) {
    sleeper = idle.sleeper();
    this.cursors = cursors;
    this.askToRead = askToRead;
  }

  /** That of the consumer which this thread polls, and so of the tasks that it runs. */
  public static ConsumerControl ofThisThread() {
    return requireNonNull(OF_THREAD.get(), "tasks no longer run on the thread that polls for them");
  }

  /** A task has work of its own, so polls must stay short. */
  public void stayAwake() {
    sleeper.stayAwake(IDLE_AFTER);
  }

  void rouse() {
    sleeper.stayAwake(ROUSED);
  }

  boolean isClosed() {
    return closed;
  }

  Duration sinceLastPoll() {
    return Duration.ofNanos(System.nanoTime() - polledAt);
  }

  public SourceCursors cursors() {
    return cursors;
  }

  /** What the consumer hands its records over in. */
  public RecordBatches batches() {
    return batches;
  }

  /** The condition is asked on the stream's thread, before each poll. */
  public void watch(TopicPartition partition, BooleanSupplier isCrowded) {
    BooleanSupplier mayRead = askToRead.get();
    crowded.put(partition, () -> !mayRead.getAsBoolean() || isCrowded.getAsBoolean());
  }

  public void steer(TopicPartition partition, Supplier<Rewind.@Nullable Seek> seekDue) {
    seeks.put(partition, seekDue);
  }

  /** Whether much was left to read when one of the partitions last gave records. */
  public boolean hasBacklog(Collection<TopicPartition> partitions) {
    return !Collections.disjoint(backlogs, partitions);
  }

  public void forget(TopicPartition partition) {
    backlogs.remove(partition);
    cursors.close(partition);
    seeks.remove(partition);
    crowded.remove(partition);
  }

  /** The application's main consumer, as Kafka Streams cannot itself pause a single input. */
  public Consumer<byte[], byte[]> consumer(Map<String, Object> settings) {
    return new ControlledConsumer(settings);
  }

  /** A deserializer is the one part of a consumer that is told of new metadata. */
  private final class Keys extends ByteArrayDeserializer implements ClusterResourceListener {
    @Override
    public void onUpdate(ClusterResource cluster) {
      cursors.metadataChanged();
    }

    @Override
    public void close() {
      closed = true;
      sleeper.stayAwake(Duration.ZERO);
    }
  }

  private final class ControlledConsumer extends KafkaConsumer<byte[], byte[]> {
    private final Set<TopicPartition> heldBack = new HashSet<>();
    private final Map<TopicPartition, Header> marks = new HashMap<>();

    private Set<TopicPartition> lastAssigned = Set.of();

    ControlledConsumer(Map<String, Object> settings) {
      super(settings, new Keys(), new ByteArrayDeserializer());
      rouse();
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
      polledAt = System.nanoTime();
      OF_THREAD.set(ConsumerControl.this);
      // A mark for a task that has closed since would reach its successor as the record's own.
      marks.keySet().retainAll(seeks.keySet());
      Set<TopicPartition> assigned = assignment();
      if (!assigned.equals(lastAssigned)) {
        lastAssigned = assigned;
        rouse();
      }
      seeks.forEach(
          (partition, due) -> {
            Rewind.Seek seek = assigned.contains(partition) ? due.get() : null;
            if (seek != null) {
              cursors.move(partition, seek.offset());
              marks.put(partition, seek.mark());
            }
          });
      cursors.place(this, assigned);
      ConsumerRecords<byte[], byte[]> records;
      try {
        records = cursors.admit(pollWithBackpressure(timeout));
      } catch (OffsetOutOfRangeException gone) {
        records = cursors.recover(this, gone);
      }
      for (TopicPartition partition : records.partitions()) {
        Header mark = records.records(partition).isEmpty() ? null : marks.remove(partition);
        if (mark != null) {
          records.records(partition).get(0).headers().add(mark.key(), mark.value());
        }
      }
      return batches.of(records);
    }

    /** Backpressure lasts only for a poll, so Kafka Streams never sees a pause not its own. */
    private ConsumerRecords<byte[], byte[]> pollWithBackpressure(Duration timeout) {
      crowded.forEach(
          (partition, isCrowded) -> {
            if (isCrowded.getAsBoolean()) {
              heldBack.add(partition);
            }
          });
      if (heldBack.isEmpty()) {
        return fetch(timeout);
      }
      heldBack.retainAll(assignment());
      heldBack.removeAll(paused());
      super.pause(heldBack);
      try {
        return fetch(timeout);
      } finally {
        heldBack.retainAll(assignment());
        resume(heldBack);
        heldBack.clear();
      }
    }

    private ConsumerRecords<byte[], byte[]> fetch(Duration timeout) {
      if (!timeout.isZero() && sleeper.isIdle()) {
        nap();
      }
      ConsumerRecords<byte[], byte[]> polled = super.poll(timeout);
      if (!polled.nextOffsets().isEmpty()) {
        stayAwake();
      }
      for (TopicPartition partition : polled.nextOffsets().keySet()) {
        if (currentLag(partition).orElse(0) > BACKLOG) {
          backlogs.add(partition);
        } else {
          backlogs.remove(partition);
        }
      }
      return polled;
    }

    private void nap() {
      Set<TopicPartition> fetched = new HashSet<>(assignment());
      fetched.removeAll(paused());
      Map<TopicPartition, Long> positions = new HashMap<>();
      try {
        fetched.forEach(partition -> positions.put(partition, position(partition, Duration.ZERO)));
      } catch (TimeoutException unknown) {
        stayAwake();
        return;
      }
      sleeper.nap(positions);
    }

    /** A rebalance runs within a poll, and what it pauses must stay paused. */
    @Override
    public void pause(Collection<TopicPartition> partitions) {
      heldBack.removeAll(partitions);
      super.pause(partitions);
    }
  }
}
