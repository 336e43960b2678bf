package io.refinery.service.cluster;

import io.refinery.contracts.UnavailableException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jboss.logging.Logger;

/** A thread that keeps a job going: after a failure it says so once, rests, and starts it anew. */
public final class Worker implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(Worker.class);
  private static final Duration REST = Duration.ofSeconds(1);
  private static final Duration QUIET = Duration.ofMinutes(5);

  private final CountDownLatch closing = new CountDownLatch(1);
  private final Thread thread;
  private Instant quietUntil = Instant.MIN;

  /**
   * Prepares the thread.
   *
   * @param job is given the test of whether to go on; if it returns, it runs again after a second
   */
  public Worker(String name, Consumer<BooleanSupplier> job) {
    thread = new Thread(() -> repeat(job), "refinery-" + name);
    thread.setDaemon(true);
  }

  public void start() {
    thread.start();
  }

  private void repeat(Consumer<BooleanSupplier> job) {
    try {
      do {
        try {
          job.accept(() -> closing.getCount() > 0);
        } catch (RuntimeException | OutOfMemoryError failure) {
          report(failure);
        }
      } while (!closing.await(REST.toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void report(Throwable failure) {
    if (closing.getCount() == 0 || Instant.now().isBefore(quietUntil)) {
      return;
    }
    quietUntil = Instant.now().plus(QUIET);
    if (failure instanceof UnavailableException || failure instanceof KafkaException) {
      LOG.warnf("%s keeps trying: %s", thread.getName(), failure.getMessage());
    } else {
      LOG.errorf(failure, "%s failed, and starts again", thread.getName());
    }
  }

  @Override
  public void close() {
    close(() -> {});
  }

  /** The same, with a way to end whatever the job is waiting for. */
  public void close(Runnable wakeUp) {
    closing.countDown();
    wakeUp.run();
    try {
      thread.join(2_000);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
