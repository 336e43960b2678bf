package io.refinery.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * Drives a {@link PassThroughProcess}, which stays warm from round to round as the service does.
 */
record PassThrough(Running process, Admin admin, Workload workload) implements Contender {
  static Running launch(Installation refinery) {
    return Running.start(
        refinery.folder(),
        List.of(
            Running.java(),
            // As `refinery up` starts the service.
            "-Xms256m",
            "-XX:+UseParallelGC",
            "-cp",
            System.getProperty("java.class.path"),
            PassThroughProcess.class.getName(),
            refinery.bootstrap()));
  }

  @Override
  public void run(String round) throws IOException {
    tell(round);
    await()
        .atMost(PATIENCE)
        .pollInterval(POLL)
        .until(() -> !process.process().isAlive() || committed(round) >= workload.orders());
    tell("stop");
    process.awaitOutput("stopped " + round + "\\b");
  }

  @Override
  public BigDecimal amountIn(String record) {
    return BigDecimal.valueOf(record.length());
  }

  @Override
  public Tally expected() {
    return new Tally(workload.orders(), BigDecimal.valueOf(workload.characters()));
  }

  private void tell(String line) throws IOException {
    process.process().getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.process().getOutputStream().flush();
  }

  private long committed(String group) throws InterruptedException, ExecutionException {
    return admin
        .listConsumerGroupOffsets(group)
        .partitionsToOffsetAndMetadata()
        .get()
        .values()
        .stream()
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }
}
