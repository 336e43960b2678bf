package io.refinery.service.job;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredJob;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.usage.ProjectBlocks;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps each job's next time in step with its definition, and queues a run when it has come. */
final class JobScheduler {
  private static final Logger LOG = Logger.getLogger(JobScheduler.class);

  private JobScheduler() {}

  /** The run and the time after it are one transaction, so no time is lost or taken twice. */
  static void follow(CatalogChanges changes) {
    Set<String> defined = new HashSet<>();
    for (StoredDefinition definition : changes.catalog().all(EntryKind.DEFINITION)) {
      if (definition.getKind().equals(JobRules.KIND)) {
        String id = Runs.idOf(definition.getProject(), definition.getName());
        defined.add(id);
        try {
          follow(definition, changes);
        } catch (Refusal outdated) {
          suspend(id, definition, outdated, changes);
        }
      }
    }
    for (StoredJob job : changes.catalog().all(EntryKind.JOB)) {
      String id = Runs.idOf(job.getProject(), job.getName());
      if (!defined.contains(id)) {
        changes.remove(EntryKind.JOB, id);
        Runs.of(changes.catalog(), job.getProject(), job.getName())
            .forEach(run -> RunDecisions.forget(run, changes));
      }
    }
  }

  /** Brings one job up to date, and gives it. */
  static StoredJob follow(StoredDefinition definition, CatalogChanges changes) {
    String id = Runs.idOf(definition.getProject(), definition.getName());
    StoredJob job = changes.catalog().find(EntryKind.JOB, id);
    if (job == null || job.getVersion() != definition.getVersion()) {
      job = revised(job, definition, changes);
      changes.put(EntryKind.JOB, id, job);
    }
    Long dueAt = job.getDueAt();
    if (dueAt != null && dueAt <= changes.now()) {
      // Counted from now, so that one run stands for all the times that were missed.
      job =
          StoredJob.newBuilder(job)
              .setDueAt(next(Job.parse(definition.getText()), changes))
              .build();
      changes.put(EntryKind.JOB, id, job);
      RunDecisions.queue(job, dueAt, changes);
    }
    return job;
  }

  /** A text that this release no longer accepts must not stop the controller. */
  private static void suspend(
      String id, StoredDefinition definition, Refusal refusal, CatalogChanges changes) {
    LOG.errorf("The job %s is not run until it is saved again: %s", id, refusal.getMessage());
    StoredJob job = changes.catalog().find(EntryKind.JOB, id);
    int runs = job == null ? 0 : job.getRuns();
    changes.put(
        EntryKind.JOB,
        id,
        new StoredJob(
            definition.getProject(),
            definition.getName(),
            definition.getVersion(),
            "",
            null,
            runs,
            List.of()));
  }

  private static StoredJob revised(
      @Nullable StoredJob before, StoredDefinition definition, CatalogChanges changes) {
    Job job = Job.parse(definition.getText());
    String schedule = scheduleOf(job);
    return new StoredJob(
        definition.getProject(),
        definition.getName(),
        definition.getVersion(),
        schedule,
        before != null && before.getSchedule().equals(schedule)
            ? before.getDueAt()
            : next(job, changes),
        before == null ? 0 : before.getRuns(),
        List.copyOf(
            JobRequirements.of(
                    ProjectBlocks.current(job.flow(), definition.getProject(), changes.catalog()))
                .datasets()));
  }

  static String scheduleOf(Job job) {
    return job.schedule() == null ? "" : job.schedule().text() + " " + job.zone();
  }

  private static @Nullable Long next(Job job, CatalogChanges changes) {
    Instant next = Schedule.of(job).after(Instant.ofEpochMilli(changes.now()));
    return next == null ? null : next.toEpochMilli();
  }
}
