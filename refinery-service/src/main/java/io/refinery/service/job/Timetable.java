package io.refinery.service.job;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredJob;
import io.refinery.service.block.ProjectBlocks;
import io.refinery.service.catalog.Changes;
import io.refinery.service.catalog.Kind;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps each job's next time in step with its definition, and queues a run when it has come. */
final class Timetable {
  private static final Logger LOG = Logger.getLogger(Timetable.class);

  private Timetable() {}

  /** The run and the time after it are one transaction, so no time is lost or taken twice. */
  static void follow(Changes changes) {
    Set<String> defined = new HashSet<>();
    for (StoredDefinition definition : changes.catalog().all(Kind.DEFINITION)) {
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
    for (StoredJob job : changes.catalog().all(Kind.JOB)) {
      String id = Runs.idOf(job.getProject(), job.getName());
      if (!defined.contains(id)) {
        changes.remove(Kind.JOB, id);
        Runs.of(changes.catalog(), job.getProject(), job.getName())
            .forEach(run -> RunDecisions.forget(run, changes));
      }
    }
  }

  /** Brings one job up to date, and gives it. */
  static StoredJob follow(StoredDefinition definition, Changes changes) {
    String id = Runs.idOf(definition.getProject(), definition.getName());
    StoredJob job = changes.catalog().find(Kind.JOB, id);
    if (job == null || job.getVersion() != definition.getVersion()) {
      job = revised(job, definition, changes);
      changes.put(Kind.JOB, id, job);
    }
    Long dueAt = job.getDueAt();
    if (dueAt != null && dueAt <= changes.now()) {
      // Counted from now, so that one run stands for all the times that were missed.
      job =
          StoredJob.newBuilder(job)
              .setDueAt(next(Job.parse(definition.getText()), changes))
              .build();
      changes.put(Kind.JOB, id, job);
      RunDecisions.queue(job, dueAt, changes);
    }
    return job;
  }

  /** A text that this release no longer accepts must not stop the controller. */
  private static void suspend(
      String id, StoredDefinition definition, Refusal refusal, Changes changes) {
    LOG.errorf("The job %s is not run until it is saved again: %s", id, refusal.getMessage());
    StoredJob job = changes.catalog().find(Kind.JOB, id);
    int runs = job == null ? 0 : job.getRuns();
    changes.put(
        Kind.JOB,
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
      @Nullable StoredJob before, StoredDefinition definition, Changes changes) {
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
            Needs.of(ProjectBlocks.current(job.flow(), definition.getProject(), changes.catalog()))
                .datasets()));
  }

  static String scheduleOf(Job job) {
    return job.schedule() == null ? "" : job.schedule().text() + " " + job.zone();
  }

  private static @Nullable Long next(Job job, Changes changes) {
    Instant next = Schedule.of(job).after(Instant.ofEpochMilli(changes.now()));
    return next == null ? null : next.toEpochMilli();
  }
}
