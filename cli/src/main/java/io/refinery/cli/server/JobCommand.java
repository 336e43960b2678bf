package io.refinery.cli.server;

import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.JobReport;
import io.refinery.contracts.report.RunReport;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "job",
    description =
        "Runs flows over whole files, tables and datasets on a server, now or on a schedule.",
    subcommands = {
      JobCommand.Save.class,
      JobCommand.ListAll.class,
      JobCommand.Show.class,
      JobRunCommands.Start.class,
      JobRunCommands.History.class,
      JobRunCommands.Logs.class,
      JobRunCommands.Rejects.class,
      JobProfileCommands.Show.class,
      JobProfileCommands.ListAll.class,
      JobRunCommands.Cancel.class,
      JobCommand.Delete.class
    })
public final class JobCommand {
  abstract static class InProject extends ServerCommand {
    @Mixin ProjectOption project = new ProjectOption();

    JobClient jobs() {
      return new JobClient(client(), project.name());
    }
  }

  abstract static class OnJob extends InProject {
    @Parameters(index = "0", paramLabel = "NAME", description = "The job.")
    String name = "";
  }

  @Command(
      name = "save",
      aliases = "apply",
      description = "Checks a job, and creates or replaces it.")
  static final class Save extends InProject {
    @Parameters(paramLabel = "JOB.yaml", description = "The job, or a flow to make a job of.")
    private Path file = Path.of("");

    @Override
    public void run() {
      JobFile job = JobFile.load(file);
      print(new JobClient(client(), project.nameOr(job.project())).save(job));
    }
  }

  @Command(name = "list", description = "Lists the jobs, with their next times and latest runs.")
  static final class ListAll extends InProject {
    @Override
    public void run() {
      List<JobReport> jobs = jobs().list();
      print(
          jobs,
          () -> print(table(jobs), "There are no jobs. Save one with: refinery job save JOB.yaml"));
    }
  }

  private static Table table(List<JobReport> jobs) {
    Table table = new Table("JOB", "VERSION", "SCHEDULE", "NEXT", "LATEST RUN");
    for (JobReport job : jobs) {
      RunReport last = job.last();
      table.add(
          job.name(),
          job.version(),
          job.schedule() == null ? null : job.schedule() + " (" + job.zone() + ")",
          job.next(),
          last == null ? null : last.number() + ", " + last.state());
    }
    return table;
  }

  @Command(name = "show", description = "Shows where a job stands, and its text.")
  static final class Show extends OnJob {
    @Override
    public void run() {
      JobReport job = jobs().show(name);
      print(
          job,
          () -> {
            table(List.of(job)).print(out());
            out().println();
            job.text().lines().map(Terminal::line).forEach(out()::println);
          });
    }
  }

  @Command(name = "delete", description = "Removes a job and its runs. What it wrote stays.")
  static final class Delete extends OnJob {
    @Override
    public void run() {
      print(jobs().delete(name));
    }
  }
}
