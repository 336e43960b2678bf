package io.refinery.stream.kafka.topology;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** How much work each of an application's running tasks does. */
public final class TaskLoads {
  /** What a task did in some time. */
  public record Load(int partition, String thread, long records, long nanos) {}

  private final Set<Meter> meters = ConcurrentHashMap.newKeySet();

  /** That of one task, on the thread that opened it. */
  final class Meter {
    private final int partition;
    private final String thread = Thread.currentThread().getName();
    private final AtomicLong records = new AtomicLong();
    private final AtomicLong nanos = new AtomicLong();

    private Meter(int partition) {
      this.partition = partition;
    }

    void took(int moreRecords, long moreNanos) {
      records.addAndGet(moreRecords);
      nanos.addAndGet(moreNanos);
    }

    void close() {
      meters.remove(this);
    }
  }

  Meter open(int partition) {
    Meter meter = new Meter(partition);
    meters.add(meter);
    return meter;
  }

  /** The loads since the last call. */
  public List<Load> take() {
    return meters.stream()
        .map(
            it -> new Load(it.partition, it.thread, it.records.getAndSet(0), it.nanos.getAndSet(0)))
        .toList();
  }
}
