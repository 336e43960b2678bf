package io.refinery.cli.server;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.cli.profile.ProfileInput;
import io.refinery.cli.profile.ProfileOutput;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.job.ProfileOptions;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.contracts.report.ProfileResult;
import io.refinery.runner.ProfileRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code refinery profile}. */
@Command(
    name = "profile",
    description =
        "Gives statistics of each column of a file, a table, a flow, a topic or a profile job's input.")
public final class ProfileCommand extends ServerCommand {
  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "The data, where - is standard input; or a profile job or a flow, in YAML.")
  private @Nullable Path file;

  @Option(names = "--level", description = "basic, intermediate (the default) or advanced.")
  private @Nullable ProfileLevel level;

  @Option(
      names = "--connection",
      paramLabel = "NAME",
      description = "The database of --table or --query.")
  private @Nullable String connection;

  @Option(names = "--table", description = "A table or view, in place of a file.")
  private @Nullable String table;

  @Option(names = "--query", description = "A SELECT statement, in place of a file.")
  private @Nullable String query;

  @Option(
      names = "--dataset",
      paramLabel = "NAME=FILE",
      description = "The file that holds a dataset of a job or flow.")
  private Map<String, Path> datasets = new LinkedHashMap<>();

  @Option(
      names = "--at",
      paramLabel = "INPUT",
      split = ",",
      description = "The source, step or route of a flow whose rows are profiled.")
  private List<String> at = new ArrayList<>();

  @Option(names = "--stop", description = "Stops profiling the --topic.")
  private boolean stop;

  @Mixin private LiveSubject live = new LiveSubject();
  @Mixin private ProfileInput input = new ProfileInput();
  @Mixin private ProfileOutput output = new ProfileOutput();

  @Override
  public void run() {
    if (live.isGiven() || stop) {
      showLive();
      return;
    } else if (Stream.of(file, table, query).filter(Objects::nonNull).count() != 1) {
      throw CommandFailure.refused(
          "name one thing to profile: a file, a job's YAML, --table or --query, or else --flow or --topic");
    } else if (!at.isEmpty() && !String.valueOf(file).matches("(?i).*\\.ya?ml")) {
      throw CommandFailure.refused("--at goes with a flow's file");
    } else if ((file == null) == (connection == null)) {
      throw CommandFailure.refused("--table and --query go with --connection, and a file without");
    }
    ProfileLevel wanted = Objects.requireNonNullElse(level, ProfileLevel.INTERMEDIATE);
    if (file == null) {
      String named = Objects.requireNonNull(table == null ? query : table);
      Map<String, String> source =
          Map.of(
              table == null ? "query" : "table", named, "connection", String.valueOf(connection));
      show(named, input.ofDatabase(source, wanted, err()).result());
      return;
    }
    output.requireApartFrom(file);
    boolean isJob = file.toString().matches("(?i).*\\.ya?ml");
    show(
        String.valueOf(file.getFileName()),
        isJob ? ofJob(file) : input.ofFile(file, wanted, err()).result());
  }

  private void showLive() {
    LiveSubject.requireAlone(
        Stream.of(file, table, query, connection).anyMatch(Objects::nonNull) || input.isNarrowed());
    ServerClient server = client();
    if (stop) {
      print(live.stop(server));
      return;
    }
    JsonNode whole =
        live.report(server, Objects.requireNonNullElse(level, ProfileLevel.INTERMEDIATE), err());
    ProfileReport report = ServerClient.JSON.convertValue(whole, ProfileReport.class);
    long unreadable = whole.path("unreadable").asLong();
    if (unreadable > 0) {
      note("note: records that could not be read, and are left out: " + unreadable);
    }
    output.show(
        live.title(),
        report,
        output.showsChecks() ? live.checks(server) : List.of(),
        out(),
        json ? shown -> print(shown instanceof ProfileReport ? whole : shown, () -> {}) : null);
  }

  private void show(String subject, ProfileResult result) {
    output.show(
        subject,
        result.profile(),
        result.checks(),
        out(),
        json ? report -> print(report, () -> {}) : null);
  }

  private ProfileResult ofJob(Path path) {
    if (input.isNarrowed()) {
      throw CommandFailure.refused(
          "a job's filters, sample and source options stand in its YAML, not in flags");
    }
    JobFile job = JobFile.load(path);
    try {
      Job parsed = Job.parse(job.text());
      ProfileOptions given = parsed.profile();
      if (given != null && !at.isEmpty()) {
        throw CommandFailure.refused("a profile job says which rows it takes in its YAML, with at");
      }
      List<Node.Scalar> taken = at.stream().map(Node.Scalar::of).toList();
      ProfileOptions options =
          given == null
              ? new ProfileOptions(
                  Objects.requireNonNullElse(level, ProfileLevel.INTERMEDIATE),
                  taken,
                  List.of(),
                  null,
                  1,
                  parsed.node())
              : new ProfileOptions(
                  Objects.requireNonNullElse(level, given.level()),
                  List.of(),
                  List.of(),
                  null,
                  given.seed(),
                  given.node());
      Flow flow =
          job.flowFile().withBlocks(Binder.bind(options.applyTo(parsed.flow().node()), Flow.class));
      ProfileRun run =
          new ProfileRun(
              flow, options, job.flowFile().path(), null, datasets, Connections.ofProcess());
      if (!run.needsServer()) {
        return ProfileInput.execute(run, job::render, err()).result();
      } else if (given == null || level != null) {
        throw CommandFailure.refused(
            "only a server has this input, and it runs a job as it is written; give the job a key such as profile: {level: advanced}");
      }
    } catch (Refusal refusal) {
      throw CommandFailure.refused(
          Terminal.lines(
              refusal.problems().stream().map(job::render).collect(Collectors.joining("\n"))));
    }
    JobClient jobs =
        new JobClient(client(), Objects.requireNonNullElse(job.project(), Flow.DEFAULT_PROJECT));
    note("note: only a server has this input; " + jobs.save(job).message());
    return jobs.profile(
        job.name(), JobRunCommands.awaitSuccess(jobs, jobs.start(job.name()), err()).number());
  }
}
