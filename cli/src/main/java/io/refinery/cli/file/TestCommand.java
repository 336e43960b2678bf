package io.refinery.cli.file;

import io.refinery.cli.input.FlowFile;
import io.refinery.cli.input.ParameterOptions;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.ExitStatus;
import io.refinery.cli.terminal.Terminal;
import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.value.Json;
import io.refinery.runner.flowtest.FlowTestRun;
import io.refinery.runner.flowtest.TestFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code refinery test}. */
@Command(name = "test", description = "Runs your own tests of flows. It needs no server.")
public final class TestCommand implements Callable<Integer> {
  private static final String SUFFIX = "(?i)\\.test(\\.(yaml|yml|json))$";

  @Spec private CommandSpec command = CommandSpec.create();

  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description = "A test file, a flow, or a folder that holds files named *.test.yaml.")
  private List<Path> paths = List.of();

  @Mixin private ParameterOptions parameters = new ParameterOptions();

  @Option(names = "--json", description = "Reports as JSON.")
  private boolean json;

  private record Result(Path file, String name, List<String> differences) {}

  @Override
  public Integer call() {
    List<Result> results =
        paths.stream()
            .flatMap(path -> testFiles(path).stream())
            .distinct()
            .flatMap(file -> run(file).stream())
            .toList();
    parameters.requireAllDeclared();
    long failed = results.stream().filter(result -> !result.differences.isEmpty()).count();
    PrintWriter out = command.commandLine().getOut();
    if (json) {
      out.println(Json.write(results.stream().map(TestCommand::asJson).toList()));
    } else {
      for (Result result : results) {
        out.println(
            Terminal.line(
                (result.differences.isEmpty() ? "ok    " : "FAIL  ")
                    + result.file
                    + ": "
                    + result.name));
        result.differences.forEach(
            difference -> out.println(Terminal.lines(difference).indent(6).stripTrailing()));
      }
      out.println((results.size() - failed) + " passed, " + failed + " failed");
    }
    return failed == 0 ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private static List<Path> testFiles(Path path) {
    if (!Files.isDirectory(path)) {
      Path beside = path.resolveSibling(name(path).replaceFirst("(\\.[^.]*)$", ".test$1"));
      return List.of(!isTestFile(path) && Files.exists(beside) ? beside : path);
    }
    try (Stream<Path> files = Files.walk(path)) {
      List<Path> found = files.filter(TestCommand::isTestFile).sorted().toList();
      if (found.isEmpty()) {
        throw CommandFailure.refused(path + " holds no file named *.test.yaml");
      }
      return found;
    } catch (IOException | UncheckedIOException e) {
      throw CommandFailure.refused(path + " cannot be searched: " + e.getMessage());
    }
  }

  private List<Result> run(Path path) {
    String text = FlowFile.load(path).text();
    TestFile file;
    try {
      file = Binder.bind(Documents.parse(text), TestFile.class);
    } catch (Refusal refusal) {
      throw CommandFailure.refused(refusal.render(path.toString(), text));
    }
    if (file.flow() == null && !isTestFile(path)) {
      throw CommandFailure.refused(path + " does not say which flow it tests; add flow: FILE");
    }
    FlowFile flow =
        parameters.load(
            path.resolveSibling(
                file.flow() == null ? name(path).replaceFirst(SUFFIX, "$1") : file.flow()));
    return file.tests().stream()
        .map(test -> new Result(path, test.name(), differences(flow, path, file, test)))
        .toList();
  }

  private static List<String> differences(
      FlowFile flow, Path path, TestFile file, TestFile.Case test) {
    try (FlowTestRun run = new FlowTestRun(flow.with(parsed -> parsed), path, file, test)) {
      return run.differences();
    } catch (Refusal refusal) {
      return List.of(refusal.render(flow.path().toString(), flow.text()));
    } catch (DataRefusal | DataFailure fault) {
      return List.of(String.valueOf(fault.getMessage()));
    }
  }

  private static Map<String, Object> asJson(Result result) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("file", result.file.toString());
    json.put("name", result.name);
    json.put("passed", result.differences.isEmpty());
    json.put("differences", result.differences);
    return json;
  }

  private static boolean isTestFile(Path path) {
    return !name(path).replaceFirst(SUFFIX, "").equals(name(path));
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }
}
