package io.refinery.cli.profile;

import io.refinery.cli.input.SourceFlags;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.ProgressBar;
import io.refinery.cli.terminal.Terminal;
import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.job.ProfileOptions;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.value.Json;
import io.refinery.runner.ProfileRun;
import io.refinery.runner.RunMeter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say which rows of a file or table are profiled, and the profiling. */
public final class ProfileInput {
  @Option(
      names = "--where",
      paramLabel = "EXPR",
      description = "Takes only the rows for which this is true.")
  private @Nullable String where;

  @Option(
      names = "--sample",
      paramLabel = "N",
      description = "Takes this many rows at random, the same ones each time.")
  private @Nullable Long sample;

  @Mixin private SourceFlags.WithColumn flags = new SourceFlags.WithColumn();

  /** Whether any of these flags was given. */
  public boolean isNarrowed() {
    return where != null || sample != null || !flags.options().equals(new SourceFlags().options());
  }

  public ProfileRun.Found ofFile(Path file, ProfileLevel level, PrintWriter err) {
    return of(
        Map.of("file", "given"),
        file.equals(Path.of("-")) ? Path.of("/dev/stdin") : file,
        level,
        err);
  }

  /** Reads a table or a query, given as the keys of a source. */
  public ProfileRun.Found ofDatabase(
      Map<String, String> source, ProfileLevel level, PrintWriter err) {
    return of(source, null, level, err);
  }

  private ProfileRun.Found of(
      Map<String, String> keys, @Nullable Path file, ProfileLevel level, PrintWriter err) {
    if (sample != null && sample < 1) {
      throw CommandFailure.refused("--sample is a number of rows, from 1");
    }
    Map<String, Object> source = new LinkedHashMap<>(keys);
    source.putAll(flags.written());
    // The condition is a text of its own, which a message can then point into.
    String condition = Objects.requireNonNullElse(where, "");
    String text =
        " ".repeat(condition.length() + 1)
            + Json.write(Map.of("name", "profile", "source", source));
    try {
      Node.Mapping flow = (Node.Mapping) Documents.parse(text);
      ProfileOptions options =
          new ProfileOptions(
              level,
              List.of(),
              where == null ? List.of() : List.of(Node.Scalar.of(where)),
              sample,
              1,
              flow);
      ProfileRun run =
          new ProfileRun(
              Binder.bind(options.applyTo(flow), Flow.class),
              options,
              Path.of("profile"),
              file,
              Map.of(),
              Connections.ofProcess());
      return execute(run, problem -> render(problem, condition), err);
    } catch (Refusal refusal) {
      throw CommandFailure.refused(
          Terminal.lines(
              refusal.problems().stream()
                  .map(problem -> render(problem, condition))
                  .collect(Collectors.joining("\n"))));
    }
  }

  private static String render(Problem problem, String condition) {
    if (problem.span().start() <= condition.length()) {
      return new Problem(problem.span(), problem.message(), problem.fix())
          .render("--where", condition);
    }
    return problem.message() + (problem.fix() == null ? "" : "; " + problem.fix());
  }

  /** Runs with a progress bar, and notes on standard error. */
  public static ProfileRun.Found execute(
      ProfileRun run, Function<Problem, String> rendering, PrintWriter err) {
    if (run.options().level().includes(ProfileLevel.INTERMEDIATE)) {
      // Opening the input leaves a core free, and the report would wait for these.
      Thread loader = new Thread(Meanings::preload, "meanings");
      loader.setDaemon(true);
      loader.start();
    }
    RunMeter meter = new RunMeter();
    try (ProgressBar bar = new ProgressBar(err, meter::progress, false)) {
      Consumer<String> notes = note -> bar.println("note: " + Terminal.lines(note));
      return run.execute(notes, problem -> notes.accept(rendering.apply(problem)), meter);
    }
  }
}
