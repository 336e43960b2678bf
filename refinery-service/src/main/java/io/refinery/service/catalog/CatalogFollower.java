package io.refinery.service.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.stored.Reply;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Worker;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** Keeps this instance's copy of the catalog, rebuilt from Kafka at every start. */
@Singleton
public final class CatalogFollower implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(500);

  private final Cluster cluster;
  private final Worker worker = new Worker("catalog", this::follow);
  private final List<Consumer<Catalog>> listeners = new CopyOnWriteArrayList<>();
  private final List<Consumer<Reply>> replyListeners = new CopyOnWriteArrayList<>();
  private final Object advanced = new Object();
  private volatile Catalog current = Catalog.EMPTY;
  private volatile long position = -1;

  /** Why Refinery cannot run on this cluster, if it cannot. */
  private volatile @Nullable String unfit;

  public CatalogFollower(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Hands the listener each whole new state, before anyone who waits for it goes on. */
  public void onChange(Consumer<Catalog> listener) {
    listeners.add(listener);
  }

  void onReply(Consumer<Reply> listener) {
    replyListeners.add(listener);
  }

  public void start() {
    worker.start();
  }

  /** Whether the catalog has been read to its end once. */
  public boolean isLoaded() {
    return position >= 0;
  }

  /** The catalog as last read, without asking Kafka. */
  public Catalog current() {
    return current;
  }

  /** The catalog with every decision that any instance has reported. */
  public Catalog fresh() {
    return reach(end(IsolationLevel.READ_COMMITTED));
  }

  /** The catalog with all that an earlier controller wrote, once that one is fenced. */
  public Catalog settled() {
    return reach(end(IsolationLevel.READ_UNCOMMITTED));
  }

  private long end(IsolationLevel level) {
    String why = unfit;
    if (why != null) {
      throw new UnavailableException(why);
    }
    return Collections.max(cluster.ends(List.of(ControlTopics.CATALOG), level).values());
  }

  private Catalog reach(long offset) {
    long deadline = System.nanoTime() + 2 * Cluster.PATIENCE.toNanos();
    synchronized (advanced) {
      try {
        while (position < offset && System.nanoTime() < deadline) {
          TimeUnit.NANOSECONDS.timedWait(advanced, deadline - System.nanoTime());
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    if (position < offset) {
      throw new UnavailableException(
          "this server is still reading its flows from Kafka; try again");
    }
    return current;
  }

  private void follow(BooleanSupplier running) {
    try {
      ControlTopics.create(cluster);
      unfit = null;
    } catch (PolicyViolationException | UnsupportedVersionException refusal) {
      unfit = refusal.getMessage();
      throw refusal;
    }
    long end = Math.max(position, end(IsolationLevel.READ_COMMITTED));
    NavigableMap<String, SpecificRecord> entries = new TreeMap<>();
    List<Reply> replies = new ArrayList<>();
    boolean whole = true;
    boolean changed = true;
    try (KafkaConsumer<byte[], byte[]> consumer = cluster.consumer(Map.of())) {
      consumer.assign(List.of(ControlTopics.CATALOG));
      long reached = 0;
      while (running.getAsBoolean()) {
        if (whole && reached >= end) {
          if (changed) {
            publish(new Catalog(new TreeMap<>(entries)), replies);
            changed = false;
          }
          advanceTo(reached);
        }
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          String key = record.key() == null ? "" : new String(record.key(), UTF_8);
          EntryKind<?> kind = EntryKind.ofKey(key).orElse(null);
          if (kind == null) {
            continue;
          } else if (record.value() == null) {
            entries.remove(key);
          } else if (!kind.equals(EntryKind.REPLY)) {
            entries.put(
                key, CatalogMigration.convert(CatalogCodec.decode(record.value(), kind.type())));
          } else if (isLoaded()) {
            replies.add(CatalogCodec.decode(record.value(), Reply.class));
          }
          whole = kind.equals(EntryKind.PROGRESS);
          changed = true;
        }
        reached = consumer.position(ControlTopics.CATALOG);
      }
    }
  }

  private void publish(Catalog catalog, List<Reply> replies) {
    current = catalog;
    listeners.forEach(listener -> listener.accept(catalog));
    replyListeners.forEach(replies::forEach);
    replies.clear();
  }

  private void advanceTo(long offset) {
    synchronized (advanced) {
      position = offset;
      advanced.notifyAll();
    }
  }

  @Override
  public void close() {
    worker.close();
  }
}
