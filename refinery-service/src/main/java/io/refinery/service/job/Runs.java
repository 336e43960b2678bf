package io.refinery.service.job;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.RunProgress;
import io.refinery.contracts.report.RunReport;
import io.refinery.contracts.report.RunState;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.StoredCounts;
import io.refinery.contracts.stored.StoredRun;
import io.refinery.contracts.stored.StoredRunProgress;
import io.refinery.contracts.stored.StoredRunTarget;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the catalog says of runs. */
final class Runs {
  private Runs() {}

  static String idOf(String project, String job) {
    return project + "/" + job;
  }

  static String keyOf(StoredRun run) {
    return String.format(
        Locale.ROOT, "%s/%010d", idOf(run.getProject(), run.getJob()), run.getNumber());
  }

  /** A job's runs, oldest first. */
  static List<StoredRun> of(Catalog catalog, String project, String job) {
    return catalog.startingWith(EntryKind.RUN, idOf(project, job) + "/");
  }

  static Optional<StoredRun> in(RunState state, List<StoredRun> runs) {
    return runs.stream().filter(run -> stateOf(run) == state).findFirst();
  }

  static StoredRun require(Catalog catalog, String project, String job, int number) {
    List<StoredRun> runs = of(catalog, project, job);
    String kept =
        runs.isEmpty()
            ? "it has not run yet"
            : "the runs that are kept are %d to %d"
                .formatted(runs.get(0).getNumber(), runs.get(runs.size() - 1).getNumber());
    return runs.stream()
        .filter(run -> run.getNumber() == number)
        .findFirst()
        .orElseThrow(
            () ->
                new DeclinedException(
                    Verdict.of(
                        job,
                        Verdict.Outcome.UNKNOWN,
                        null,
                        job + " has no run " + number + "; " + kept)));
  }

  /** The queued runs whose job is not running, longest waiting first. */
  static List<StoredRun> startable(Catalog catalog) {
    return catalog.all(EntryKind.RUN).stream()
        .filter(run -> stateOf(run) == RunState.QUEUED)
        .filter(run -> in(RunState.RUNNING, of(catalog, run.getProject(), run.getJob())).isEmpty())
        .sorted(Comparator.comparingLong(StoredRun::getQueuedAt))
        .toList();
  }

  static RunState stateOf(StoredRun run) {
    return RunState.valueOf(run.getState());
  }

  static String title(StoredRun run) {
    return "run " + run.getNumber() + " of " + run.getJob();
  }

  static String logLine(long millis, String text) {
    return time(millis) + " " + text;
  }

  static RunReport report(StoredRun run) {
    StoredRunProgress progress = run.getProgress();
    StoredCounts counts = run.getCounts();
    return new RunReport(
        run.getJob(),
        run.getNumber(),
        stateOf(run),
        run.getVersion(),
        timeIfAny(run.getDueAt()),
        time(run.getQueuedAt()),
        timeIfAny(run.getStartedAt()),
        timeIfAny(run.getEndedAt()),
        progress == null
            ? null
            : new RunProgress(progress.getStage(), progress.getRows(), progress.getFraction()),
        counts == null ? null : report(counts),
        run.getError(),
        run.getTargets().stream().map(Runs::report).toList(),
        run.getSources().stream()
            .map(source -> new RunReport.RunSource(source.getName(), report(source.getCounts())))
            .toList());
  }

  private static Counts report(StoredCounts counts) {
    return new Counts(
        counts.getRead(), counts.getWritten(), counts.getFiltered(), counts.getRejected(), 0);
  }

  static StoredCounts stored(Counts counts) {
    return new StoredCounts(counts.in(), counts.out(), counts.filtered(), counts.rejected());
  }

  private static RunReport.RunTarget report(StoredRunTarget target) {
    return new RunReport.RunTarget(
        target.getKind(),
        target.getName(),
        target.getConnection(),
        target.getMode(),
        target.getRows());
  }

  /** A flow's targets, each with the rows at its place in the list. */
  static List<StoredRunTarget> written(List<Target> targets, List<Long> rows) {
    List<StoredRunTarget> written = new ArrayList<>();
    for (int place = 0; place < rows.size(); place++) {
      Target target = targets.get(place);
      String kind = target.file() != null ? "file" : target.table() != null ? "table" : "dataset";
      String mode = target.file() != null ? null : Parameter.word(target.mode());
      written.add(
          new StoredRunTarget(kind, target.name(), target.connection(), mode, rows.get(place)));
    }
    return written;
  }

  private static @Nullable String timeIfAny(@Nullable Long millis) {
    return millis == null ? null : time(millis);
  }

  private static String time(long millis) {
    return Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
