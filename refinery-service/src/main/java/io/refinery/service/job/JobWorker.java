package io.refinery.service.job;

import io.refinery.contracts.report.RunState;
import io.refinery.contracts.stored.ClaimRun;
import io.refinery.contracts.stored.EndRun;
import io.refinery.contracts.stored.ReportRun;
import io.refinery.contracts.stored.StoredRun;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.cluster.Worker;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Claims queued runs while this instance has room, and keeps the controller told of them. A run
 * starts only once the catalog shows it as this process's, so a lost reply can do no harm.
 */
@Singleton
public final class JobWorker implements AutoCloseable {
  private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(1);
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(5);

  private record Active(
      RunExecution execution, CompletableFuture<EndRun> end, AtomicLong reportedAt) {}

  private final CatalogFollower follower;
  private final JobContext context;
  private final String process = UUID.randomUUID().toString();
  private final Worker worker = new Worker("jobs", this::work);
  private final Semaphore news = new Semaphore(0);
  private final Map<String, Active> active = new ConcurrentHashMap<>();

  public JobWorker(CatalogFollower follower, JobContext context) {
    this.follower = follower;
    this.context = context;
    follower.onChange(catalog -> news.release());
  }

  public void start() {
    new RunFolder(context.folder()).close();
    worker.start();
  }

  private void work(BooleanSupplier running) {
    try {
      while (running.getAsBoolean()) {
        news.drainPermits();
        try {
          attend(follower.current());
        } catch (DeclinedException overtaken) {
          // Another instance or the controller was first, as the next catalog will show.
        }
        var unused = news.tryAcquire(BETWEEN_REPORTS.toMillis() / 2, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void attend(Catalog catalog) {
    List<StoredRun> own =
        catalog.all(EntryKind.RUN).stream()
            .filter(run -> Runs.stateOf(run) == RunState.RUNNING)
            .filter(run -> context.instance().equals(run.getInstance()))
            .toList();
    for (Map.Entry<String, Active> entry : Map.copyOf(active).entrySet()) {
      if (own.stream().noneMatch(run -> run.getId().equals(entry.getKey()))) {
        entry.getValue().execution().stop(RunState.INTERRUPTED);
        if (entry.getValue().end().isDone()) {
          active.remove(entry.getKey());
        }
      }
    }
    for (StoredRun run : own) {
      if (process.equals(run.getProcess())) {
        attend(run, active.computeIfAbsent(run.getId(), id -> begin(run, catalog)));
      } else {
        context.ask(run, interruption(run));
      }
    }
    if (active.size() < context.settings().atOnce()) {
      Runs.startable(catalog).stream()
          .findFirst()
          .ifPresent(
              run -> context.ask(run, new ClaimRun(run.getId(), context.instance(), process)));
    }
  }

  private Active begin(StoredRun run, Catalog catalog) {
    RunExecution execution = new RunExecution(run, context);
    CompletableFuture<EndRun> end =
        CompletableFuture.supplyAsync(
                () -> execution.carryOut(catalog),
                task -> {
                  Thread thread = new Thread(task, "refinery-job-" + run.getJob());
                  thread.setDaemon(true);
                  thread.start();
                })
            .exceptionally(error -> interruption(run));
    return new Active(execution, end, new AtomicLong(System.nanoTime()));
  }

  private void attend(StoredRun run, Active under) {
    if (run.getCancelling()) {
      under.execution().stop(RunState.CANCELLED);
    }
    if (under.end().isDone()) {
      context.ask(run, under.end().join());
      return;
    }
    ReportRun report = under.execution().report();
    boolean same =
        Objects.equals(report.getProgress(), run.getProgress())
            && report.getLog().equals(run.getLog());
    long now = System.nanoTime();
    if (now - under.reportedAt().get() >= (same ? LONGEST_SILENCE : BETWEEN_REPORTS).toNanos()) {
      under.reportedAt().set(now);
      context.ask(run, report);
    }
  }

  private static EndRun interruption(StoredRun run) {
    return EndRun.newBuilder().setId(run.getId()).setState(RunState.INTERRUPTED.name()).build();
  }

  /** Stops the runs. The controller, or this instance when it is back, marks them interrupted. */
  @Override
  public void close() {
    worker.close();
    active.values().forEach(run -> run.execution().stop(RunState.INTERRUPTED));
  }
}
