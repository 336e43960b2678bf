package io.refinery.service.job;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.RunState;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.contracts.stored.CancelRun;
import io.refinery.contracts.stored.ClaimRun;
import io.refinery.contracts.stored.CommitRun;
import io.refinery.contracts.stored.DatasetResult;
import io.refinery.contracts.stored.EndRun;
import io.refinery.contracts.stored.QueueRun;
import io.refinery.contracts.stored.ReportRun;
import io.refinery.contracts.stored.RunRequest;
import io.refinery.contracts.stored.StoredJob;
import io.refinery.contracts.stored.StoredRun;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.dataset.DatasetDecisions;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rules of a run's life. Only the controller applies them, so each run is given out once. */
@Singleton
public final class RunDecisions {
  /** An instance speaks of each of its runs several times in this time. */
  private static final Duration SILENCE = Duration.ofSeconds(30);

  private final DatasetDecisions datasets;
  private @Nullable Long inOfficeSince;

  public RunDecisions(DatasetDecisions datasets) {
    this.datasets = datasets;
  }

  /** The verdict's version is the number of the run. */
  public Verdict carryOut(String job, RunRequest command, CatalogChanges changes) {
    String project = command.getProject();
    Object action = command.getAction();
    List<StoredRun> runs = Runs.of(changes.catalog(), project, job);
    if (action instanceof QueueRun) {
      return queue(
          JobScheduler.follow(Jobs.definition(changes.catalog(), project, job), changes),
          null,
          changes);
    } else if (action instanceof CancelRun cancel) {
      return cancel(Runs.require(changes.catalog(), project, job, cancel.getNumber()), changes);
    } else if (action instanceof ClaimRun claim) {
      return claim(find(job, runs, claim.getId(), RunState.QUEUED), claim, changes);
    } else if (action instanceof ReportRun report) {
      StoredRun run = find(job, runs, report.getId(), RunState.RUNNING);
      return put(
          heard(run, changes).setProgress(report.getProgress()).setLog(report.getLog()), changes);
    } else if (action instanceof CommitRun commit) {
      return allowCommit(find(job, runs, commit.getId(), RunState.RUNNING), commit, changes);
    } else if (action instanceof EndRun end) {
      return end(find(job, runs, end.getId(), RunState.RUNNING), end, changes);
    }
    throw new IllegalArgumentException("there is no rule for " + action);
  }

  private static StoredRun find(String job, List<StoredRun> runs, String id, RunState state) {
    return Runs.in(state, runs)
        .filter(run -> run.getId().equals(id))
        .orElseThrow(() -> DeclinedException.refused(job, "the run is no longer " + state));
  }

  /** One run of a job waits at most: a second would only do the same again. */
  static Verdict queue(StoredJob job, @Nullable Long dueAt, CatalogChanges changes) {
    List<StoredRun> runs = Runs.of(changes.catalog(), job.getProject(), job.getName());
    StoredRun waiting = Runs.in(RunState.QUEUED, runs).orElse(null);
    if (waiting != null) {
      return verdict(waiting, Outcome.UNCHANGED, "is queued already");
    }
    runs.stream()
        .limit(Math.max(0, runs.size() + 1 - Limits.RUNS_KEPT))
        .filter(run -> Runs.stateOf(run).hasEnded())
        .forEach(run -> forget(run, changes));
    int number = job.getRuns() + 1;
    changes.put(
        EntryKind.JOB,
        Runs.idOf(job.getProject(), job.getName()),
        StoredJob.newBuilder(job).setRuns(number).build());
    return put(
        StoredRun.newBuilder()
            .setId(UUID.randomUUID().toString())
            .setProject(job.getProject())
            .setJob(job.getName())
            .setNumber(number)
            .setState(RunState.QUEUED.name())
            .setQueuedAt(changes.now())
            .setDueAt(dueAt),
        changes);
  }

  static void forget(StoredRun run, CatalogChanges changes) {
    changes.remove(EntryKind.RUN, Runs.keyOf(run));
    if (run.getRejects() != null) {
      DatasetDecisions.supersede(List.of(run.getRejects()), changes);
    }
    if (run.getProfile() != null) {
      DatasetDecisions.supersede(List.of(run.getProfile().getFigures()), changes);
    }
  }

  private static Verdict cancel(StoredRun run, CatalogChanges changes) {
    RunState state = Runs.stateOf(run);
    if (state == RunState.QUEUED) {
      return close(StoredRun.newBuilder(run), RunState.CANCELLED, null, changes);
    } else if (state.hasEnded() || run.getCommitting()) {
      String why = state.hasEnded() ? "it has ended: " + state : "its targets are being committed";
      throw DeclinedException.refused(
          run.getJob(), Runs.title(run) + " cannot be cancelled, as " + why);
    }
    put(StoredRun.newBuilder(run).setCancelling(true), changes);
    return verdict(run, Outcome.ACCEPTED, "is being cancelled");
  }

  private static Verdict claim(StoredRun run, ClaimRun claim, CatalogChanges changes) {
    if (!Runs.startable(changes.catalog()).contains(run)) {
      throw DeclinedException.refused(run.getJob(), "the run before it has not ended");
    }
    return put(
        heard(run, changes)
            .setState(RunState.RUNNING.name())
            .setVersion(
                Jobs.definition(changes.catalog(), run.getProject(), run.getJob()).getVersion())
            .setInstance(claim.getInstance())
            .setProcess(claim.getProcess())
            .setStartedAt(changes.now()),
        changes);
  }

  private Verdict allowCommit(StoredRun run, CommitRun commit, CatalogChanges changes) {
    if (run.getCancelling()) {
      throw DeclinedException.refused(run.getJob(), "the run was cancelled");
    }
    rehearse(commit.getDatasets(), changes);
    return put(heard(run, changes).setCommitting(true), changes);
  }

  /** Declines if any of the datasets would be refused, and changes nothing. */
  private void rehearse(List<DatasetResult> results, CatalogChanges changes) {
    CatalogChanges trial =
        new CatalogChanges(changes.catalog(), Instant.ofEpochMilli(changes.now()));
    for (DatasetResult result : results) {
      String name = result.getName();
      if (result.getCreates() && trial.catalog().find(EntryKind.DATASET, name) != null) {
        throw DeclinedException.refused(
            name, name + " was loaded during the run; run the job again");
      }
      datasets.commit(name, result.getCommit(), trial);
    }
  }

  /** A run's datasets change in the transaction in which it succeeds. */
  private Verdict end(StoredRun run, EndRun end, CatalogChanges changes) {
    if (run.getCancelling()) {
      return close(StoredRun.newBuilder(run), RunState.CANCELLED, null, changes);
    }
    List<String> log = new ArrayList<>(end.getLog().isEmpty() ? run.getLog() : end.getLog());
    StoredRun.Builder ended = StoredRun.newBuilder(run).setLog(log);
    try {
      rehearse(end.getDatasets(), changes);
    } catch (DeclinedException late) {
      String error = "its files and tables are written, but no dataset: " + late.getMessage();
      return close(ended, RunState.FAILED, error, changes);
    }
    for (DatasetResult result : end.getDatasets()) {
      Verdict verdict = datasets.commit(result.getName(), result.getCommit(), changes);
      log.add(Runs.logLine(changes.now(), verdict.message()));
      verdict.notes().forEach(note -> log.add(Runs.logLine(changes.now(), note.message())));
    }
    if (end.getRejects() != null) {
      changes.remove(EntryKind.LEFTOVER, end.getRejects().getId());
    }
    if (end.getProfile() != null) {
      changes.remove(EntryKind.LEFTOVER, end.getProfile().getFigures().getId());
    }
    RunState state = RunState.valueOf(end.getState());
    ended.setTargets(end.getTargets()).setSources(end.getSources());
    ended.setCounts(end.getCounts()).setRejects(end.getRejects()).setProfile(end.getProfile());
    return state == RunState.INTERRUPTED
        ? interrupt(ended, changes)
        : close(ended, state, end.getError(), changes);
  }

  /** While there was no controller no instance could be heard, so each is given its time anew. */
  public void takeOver() {
    inOfficeSince = null;
  }

  /** Starts what is due, and gives up on the runs of instances that have fallen silent. */
  public void advance(CatalogChanges changes) {
    long since = inOfficeSince == null ? changes.now() : inOfficeSince;
    inOfficeSince = since;
    JobScheduler.follow(changes);
    for (StoredRun run : changes.catalog().all(EntryKind.RUN)) {
      if (Runs.stateOf(run) == RunState.RUNNING
          && changes.now() - Math.max(since, run.getHeardAt()) > SILENCE.toMillis()) {
        interrupt(StoredRun.newBuilder(run), changes);
      }
    }
  }

  private static Verdict interrupt(StoredRun.Builder run, CatalogChanges changes) {
    String error =
        run.getCommitting()
            ? "its server stopped while the targets were being committed; look at them before you run it again"
            : "its server stopped, or lost touch with Kafka; nothing was written";
    return close(run, RunState.INTERRUPTED, error, changes);
  }

  private static Verdict close(
      StoredRun.Builder run, RunState state, @Nullable String error, CatalogChanges changes) {
    List<String> log = new ArrayList<>(run.getLog());
    log.add(Runs.logLine(changes.now(), error == null ? state.toString() : state + ": " + error));
    run.setState(state.name()).setError(error).setLog(log);
    return put(run.setProgress(null).setEndedAt(changes.now()), changes);
  }

  private static StoredRun.Builder heard(StoredRun run, CatalogChanges changes) {
    return StoredRun.newBuilder(run).setHeardAt(changes.now());
  }

  private static Verdict put(StoredRun.Builder changed, CatalogChanges changes) {
    StoredRun run = changed.build();
    changes.put(EntryKind.RUN, Runs.keyOf(run), run);
    return verdict(run, Outcome.ACCEPTED, "is " + Runs.stateOf(run));
  }

  private static Verdict verdict(StoredRun run, Outcome outcome, String news) {
    return Verdict.of(run.getJob(), outcome, run.getNumber(), Runs.title(run) + " " + news);
  }
}
