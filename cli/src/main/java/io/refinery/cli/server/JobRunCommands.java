package io.refinery.cli.server;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.ProgressBar;
import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.RunProgress;
import io.refinery.contracts.report.RunReport;
import io.refinery.contracts.report.RunState;
import io.refinery.engine.value.Json;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands of {@code refinery job} that are about runs. */
final class JobRunCommands {
  private static final Duration POLL = Duration.ofMillis(300);

  private JobRunCommands() {}

  private static String title(RunReport run) {
    return "run " + run.number() + " of " + run.job();
  }

  private static RunReport awaitEnd(JobClient jobs, RunReport start, PrintWriter err) {
    AtomicReference<RunProgress> shown = new AtomicReference<>(progressOf(start));
    RunReport run = start;
    try (ProgressBar unused = new ProgressBar(err, shown::get, false)) {
      while (!run.state().hasEnded()) {
        LockSupport.parkNanos(POLL.toNanos());
        run = jobs.run(run.job(), run.number());
        shown.set(progressOf(run));
      }
    }
    return run;
  }

  static RunReport awaitSuccess(JobClient jobs, RunReport start, PrintWriter err) {
    RunReport run = awaitEnd(jobs, start, err);
    if (run.state() != RunState.SUCCEEDED) {
      throw failure(run);
    }
    return run;
  }

  private static CommandFailure failure(RunReport run) {
    return CommandFailure.failed(
        Terminal.lines(
            title(run)
                + (run.state() == RunState.FAILED ? " " : " was ")
                + run.state()
                + (run.error() == null ? "" : ": " + run.error())));
  }

  private static RunProgress progressOf(RunReport run) {
    String stage = run.state() == RunState.RUNNING ? "starting" : run.state().toString();
    return run.progress() == null ? new RunProgress(stage, 0, null) : run.progress();
  }

  @Command(name = "run", description = "Runs a job now, and waits for the result.")
  static final class Start extends JobCommand.OnJob {
    @Option(names = "--no-wait", description = "Returns as soon as the run is queued.")
    private boolean noWait;

    @Override
    public void run() {
      JobClient jobs = jobs();
      RunReport queued = jobs.start(name);
      if (noWait) {
        print(queued, () -> out().println(title(queued) + " is " + queued.state()));
        return;
      }
      note(title(queued) + " is queued; it goes on if this command is stopped");
      RunReport run = awaitEnd(jobs, queued, err());
      Counts counts = run.counts();
      print(run, () -> {});
      if (counts == null) {
        throw failure(run);
      } else if (!json) {
        jobs.log(name, run.number()).stream()
            .map(entry -> entry.substring(entry.indexOf(' ') + 1))
            .filter(entry -> entry.startsWith("note: "))
            .forEach(this::note);
        run.targets().forEach(target -> note(target.summary()));
        run.sources().forEach(source -> note(source.name() + ": " + source.counts().summary()));
        note(counts.summary() + (counts.rejected() == 0 ? "" : " (see refinery job rejects)"));
      }
    }
  }

  @Command(name = "runs", aliases = "history", description = "Lists a job's runs, oldest first.")
  static final class History extends JobCommand.OnJob {
    @Override
    public void run() {
      List<RunReport> runs = jobs().runs(name);
      Table table = new Table("RUN", "STATE", "VERSION", "STARTED", "SECONDS", "RESULT");
      runs.forEach(
          run ->
              table.add(
                  run.number(),
                  run.state(),
                  run.version(),
                  run.started(),
                  seconds(run),
                  result(run)));
      print(runs, () -> print(table, name + " has not run yet."));
    }

    private static @Nullable Long seconds(RunReport run) {
      return run.started() == null || run.ended() == null
          ? null
          : Duration.between(Instant.parse(run.started()), Instant.parse(run.ended())).toSeconds();
    }

    private static @Nullable String result(RunReport run) {
      if (run.counts() != null) {
        return run.counts().summary();
      } else if (run.progress() != null) {
        return ProgressBar.line(run.progress());
      }
      return run.error() == null ? null : run.error().lines().findFirst().orElse("");
    }
  }

  abstract static class OnRun extends JobCommand.OnJob {
    @Parameters(index = "1", arity = "0..1", paramLabel = "RUN", description = "The run's number.")
    private @Nullable Integer number;

    /** The run that was named, or else the latest one in the first of these states that has any. */
    int number(String ifNone, List<Predicate<RunState>> preferred) {
      if (number != null) {
        return number;
      }
      List<RunReport> runs = jobs().runs(name);
      return preferred.stream()
          .flatMap(
              wanted ->
                  runs.stream()
                      .filter(run -> wanted.test(run.state()))
                      .map(RunReport::number)
                      .max(Integer::compare)
                      .stream())
          .findFirst()
          .orElseThrow(() -> CommandFailure.refused(name + " " + ifNone));
    }
  }

  @Command(
      name = "logs",
      description = "Prints a run's log; by default the latest to have started.")
  static final class Logs extends OnRun {
    @Override
    public void run() {
      List<String> log =
          jobs().log(name, number("has not run yet", List.of(state -> state != RunState.QUEUED)));
      print(log, () -> log.forEach(entry -> out().println(Terminal.lines(entry))));
    }
  }

  @Command(
      name = "rejects",
      description = "Lists a run's rejects; by default the latest to have succeeded.")
  static final class Rejects extends OnRun {
    private static final int ROWS_IN_TABLE = 50;
    private static final int RECORD_WIDTH = 80;

    @Override
    public void run() {
      int run = number("has no run that succeeded", List.of(RunState.SUCCEEDED::equals));
      if (json) {
        jobs().rejects(name, run, Long.MAX_VALUE, line -> out().println(Terminal.line(line)));
        return;
      }
      Table table = new Table("ROW", "STEP", "COLUMN", "REASON", "RECORD");
      jobs().rejects(name, run, ROWS_IN_TABLE, line -> add(line, table));
      print(table, "Run " + run + " has no rejects.");
      if (table.size() == ROWS_IN_TABLE) {
        note("These are the first " + ROWS_IN_TABLE + ". List them all with --json.");
      }
    }

    private static void add(String line, Table table) {
      if (!(Json.parse(line) instanceof Map<?, ?> reject)) {
        throw CommandFailure.failed("a reject cannot be shown in a table; list them with --json");
      }
      String record = Json.write(reject.get("record"));
      table.add(
          reject.get("file") == null
              ? reject.get("row")
              : reject.get("row") + " of " + reject.get("file"),
          reject.get("step"),
          reject.get("column"),
          reject.get("reason"),
          record.length() > RECORD_WIDTH ? record.substring(0, RECORD_WIDTH) + "…" : record);
    }
  }

  @Command(
      name = "cancel",
      description = "Stops a run with nothing written; by default the one under way.")
  static final class Cancel extends OnRun {
    @Override
    public void run() {
      JobClient jobs = jobs();
      int number =
          number(
              "is neither running nor queued",
              List.of(RunState.RUNNING::equals, RunState.QUEUED::equals));
      RunReport run = awaitEnd(jobs, jobs.cancel(name, number), err());
      print(run, () -> out().println(title(run) + " was " + run.state()));
    }
  }
}
