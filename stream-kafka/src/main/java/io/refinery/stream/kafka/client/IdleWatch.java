package io.refinery.stream.kafka.client;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Fetches for all of an instance's idle flows in one request, and wakes each as soon as it has a
 * record. Left to itself, each flow would ask the broker ten times a second. A sleeper also polls
 * every few seconds, so a fault here can only delay a flow.
 */
public final class IdleWatch implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(500);

  /** A new sleeper is followed after this poll, and fetched for after the fetch then under way. */
  static final Duration HAND_OVER = POLL.multipliedBy(2);

  private static final Duration NAP = Duration.ofSeconds(3);

  private final Map<String, Object> settings;
  private final Map<Sleeper, Map<TopicPartition, Long>> sleeping = new ConcurrentHashMap<>();
  private final Semaphore changes = new Semaphore(0);
  private @Nullable Thread thread;
  private volatile boolean closed;

  public IdleWatch(Map<String, Object> clientSettings) {
    settings = new HashMap<>(clientSettings);
    settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) POLL.toMillis());
    settings.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 64 * 1024);
    settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 4 * 1024 * 1024);
    settings.put(ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
  }

  /** One consumer's rest. */
  final class Sleeper {
    private final Semaphore bell = new Semaphore(0);
    private volatile long awakeUntil = System.nanoTime();
    private long watchedFrom;

    boolean isIdle() {
      return System.nanoTime() - awakeUntil >= 0;
    }

    /** Ends a nap, and allows none for this long. Any thread may call it. */
    void stayAwake(Duration time) {
      long until = System.nanoTime() + time.toNanos();
      if (until - awakeUntil > 0) {
        awakeUntil = until;
      }
      if (sleeping.remove(this) != null) {
        changes.release();
        bell.release();
      }
    }

    /** Waits until a partition has more than this, or for a few seconds. */
    void nap(Map<TopicPartition, Long> positions) {
      bell.drainPermits();
      if (!positions.equals(sleeping.put(this, positions))) {
        watchedFrom = System.nanoTime() + HAND_OVER.toNanos();
        changes.release();
        start();
      }
      if (isIdle() && System.nanoTime() - watchedFrom < 0) {
        // Until then its own fetches find a record sooner.
        return;
      }
      try {
        if (!isIdle() || bell.tryAcquire(NAP.toMillis(), TimeUnit.MILLISECONDS)) {
          stayAwake(Duration.ZERO);
        }
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
  }

  Sleeper sleeper() {
    return new Sleeper();
  }

  private synchronized void start() {
    if (thread == null && !closed) {
      thread = new Thread(this::watch, "refinery-idle-flows");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void watch() {
    Consumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    Map<TopicPartition, Long> watched = new HashMap<>();
    try {
      while (!closed) {
        if (watched.isEmpty()) {
          changes.acquire();
          changes.release();
        }
        try {
          if (changes.drainPermits() > 0) {
            follow(consumer, watched);
          }
          if (!watched.isEmpty()) {
            poll(consumer, watched);
          }
        } catch (InvalidOffsetException gone) {
          forget(gone.partitions(), watched);
        } catch (KafkaException e) {
          // Each flow's own consumer finds out whether it is the one at fault.
          forget(Set.copyOf(watched.keySet()), watched);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private void follow(Consumer<?, ?> consumer, Map<TopicPartition, Long> watched) {
    Map<TopicPartition, Long> wanted = new HashMap<>();
    sleeping.values().forEach(own -> own.forEach((each, at) -> wanted.merge(each, at, Math::min)));
    consumer.assign(wanted.keySet());
    watched.keySet().retainAll(wanted.keySet());
    wanted.forEach(
        (partition, offset) -> {
          if (!offset.equals(watched.put(partition, offset))) {
            consumer.seek(partition, offset);
          }
        });
  }

  private void poll(Consumer<?, ?> consumer, Map<TopicPartition, Long> watched) {
    consumer
        .poll(POLL)
        .nextOffsets()
        .forEach(
            (partition, next) -> {
              watched.put(partition, next.offset());
              wake(own -> own.getOrDefault(partition, Long.MAX_VALUE) < next.offset());
            });
  }

  private void forget(Set<TopicPartition> partitions, Map<TopicPartition, Long> watched) {
    wake(own -> partitions.stream().anyMatch(own::containsKey));
    watched.keySet().removeAll(partitions);
    changes.release();
  }

  private void wake(Predicate<Map<TopicPartition, Long>> concerned) {
    for (var each : List.copyOf(sleeping.entrySet())) {
      if (concerned.test(each.getValue())) {
        each.getKey().stayAwake(ConsumerControl.IDLE_AFTER);
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    changes.release();
  }
}
