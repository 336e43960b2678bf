package io.refinery.benchmark.comparison;

import io.refinery.benchmark.comparison.Contender.Round;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToDoubleFunction;

/** Times one round of a contender over a backlog, and checks what it wrote. */
final class StreamTimer {
  private final Broker broker;
  private int rounds;

  StreamTimer(Broker broker) {
    this.broker = broker;
  }

  private static final class Written {
    Tally tally = Tally.NONE;
    long first = Long.MAX_VALUE;
    long last;
  }

  Sample time(Contender contender, String source, Workload workload, Output output)
      throws Exception {
    Round round = new Round("round-" + ++rounds, source, workload);
    String rejects = contender.rejects(round);
    List<Jvm> processes = contender.processes();
    broker.create(round.name(), Map.of("message.timestamp.type", "LogAppendTime"));
    contender.start(round);

    // A windowed flow writes rejects well before its first window.
    Contender.patiently()
        .pollInterval(Duration.ofMillis(20))
        .ignoreExceptions()
        .failFast(
            "a contender has ended",
            () -> !processes.stream().allMatch(jvm -> jvm.process().isAlive()))
        .until(() -> broker.hasRecords(round.name()) || broker.hasRecords(rejects));
    long begun = System.currentTimeMillis();
    double cpuBefore = sum(processes, Jvm::cpuSeconds);
    contender.awaitEnd(round);
    double cpu = sum(processes, Jvm::cpuSeconds) - cpuBefore;
    double resident = sum(processes, Jvm::resident);

    // The last window, or Flink's last transaction, may come just after the source's offsets.
    Written written =
        Contender.patiently()
            .until(
                () -> read(round.name(), output),
                found -> found.tally.orders() >= output.expected().orders() || isOverdue(found));
    written.tally.require(output.expected(), round.name());
    AtomicLong rejected = new AtomicLong();
    broker.read(rejects, record -> rejected.incrementAndGet());
    if (rejected.get() != output.rejects()) {
      throw new IllegalStateException(
          rejects + " holds " + rejected + " records, not " + output.rejects());
    }
    double liveHeap = sum(processes, Jvm::liveHeap);
    contender.stop(round);
    broker.delete(round.name(), rejects);
    double seconds = Math.max(1, written.last - Math.min(written.first, begun)) / 1e3;
    return new Sample(workload.orders(), seconds, cpu, resident, liveHeap);
  }

  private static boolean isOverdue(Written written) {
    return written.last > 0
        && System.currentTimeMillis() - written.last > Duration.ofMinutes(1).toMillis();
  }

  private Written read(String topic, Output output)
      throws InterruptedException, ExecutionException {
    Written written = new Written();
    broker.read(
        topic,
        record -> {
          written.tally = written.tally.plus(output.reader().apply(record.value()));
          written.first = Math.min(written.first, record.timestamp());
          written.last = record.timestamp();
        });
    return written;
  }

  private static double sum(List<Jvm> processes, ToDoubleFunction<Jvm> figure) {
    return processes.stream().mapToDouble(figure).sum();
  }
}
