package io.refinery.service.control;

import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Worker;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * The one writer of the catalog. Decisions, their verdicts and the progress through the requests
 * are one transaction, so a crash neither loses nor repeats any. Taking over fences the last
 * writer.
 */
final class Controller implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration LONGEST_BATCH = Duration.ofMillis(200);
  private static final Duration HOUSEKEEPING = Duration.ofSeconds(2);

  private final Cluster cluster;
  private final CatalogFollower follower;
  private final RequestDispatcher decisions;
  private final InstantSource clock;
  private final String instance;
  private final Worker worker = new Worker("controller", this::stand);
  private volatile boolean active;

  Controller(
      Cluster cluster,
      CatalogFollower follower,
      RequestDispatcher decisions,
      InstantSource clock,
      String instance) {
    this.cluster = cluster;
    this.follower = follower;
    this.decisions = decisions;
    this.clock = clock;
    this.instance = instance;
  }

  void start() {
    worker.start();
  }

  boolean isActive() {
    return active;
  }

  private void stand(BooleanSupplier running) {
    if (!follower.isLoaded()) {
      return;
    }
    try (LeaderElection election = new LeaderElection(cluster, instance)) {
      while (running.getAsBoolean()) {
        if (election.isWon(POLL)) {
          serve(() -> running.getAsBoolean() && election.isWon(Duration.ZERO));
        }
      }
    }
  }

  private void serve(BooleanSupplier isLeader) {
    KafkaProducer<String, byte[]> producer =
        cluster.producer(Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, LeaderElection.GROUP));
    try {
      producer.initTransactions();
      Catalog catalog = follower.settled();
      try (RequestQueue queue = new RequestQueue(cluster, catalog.progress())) {
        active = true;
        work(queue, producer, catalog, isLeader);
      }
    } finally {
      active = false;
      producer.close(Duration.ZERO);
    }
  }

  private void work(
      RequestQueue queue,
      KafkaProducer<String, byte[]> producer,
      Catalog start,
      BooleanSupplier isLeader) {
    Catalog catalog = start;
    Map<String, Long> progress = new HashMap<>(start.progress());
    Deque<Request> pending = new ArrayDeque<>();
    long nextHousekeeping = System.nanoTime();
    decisions.takeOver();
    while (isLeader.getAsBoolean()) {
      if (pending.isEmpty()) {
        pending.addAll(queue.take(POLL));
      }
      CatalogChanges changes = new CatalogChanges(catalog, clock.instant());
      if (System.nanoTime() >= nextHousekeeping) {
        if (queue.isOutdated()) {
          return;
        }
        decisions.tidy(changes);
        nextHousekeeping = System.nanoTime() + HOUSEKEEPING.toNanos();
      }
      long deadline = System.nanoTime() + LONGEST_BATCH.toNanos();
      while (!pending.isEmpty() && System.nanoTime() < deadline) {
        Request request = pending.remove();
        decisions.decide(request, changes);
        progress.put(request.partition(), request.record().offset() + 1);
      }
      decisions.conclude(changes);
      if (!changes.isEmpty()) {
        producer.beginTransaction();
        changes.finish(progress).stream().map(producer::send).toList().forEach(cluster::await);
        producer.commitTransaction();
        catalog = changes.catalog();
      }
    }
  }

  @Override
  public void close() {
    worker.close();
  }
}
