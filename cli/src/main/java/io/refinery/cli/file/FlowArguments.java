package io.refinery.cli.file;

import io.refinery.cli.input.ParameterOptions;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A flow, and the files that it reads. */
final class FlowArguments {
  @Parameters(paramLabel = "FLOW.yaml", description = "The flow.")
  Path flow = Path.of("");

  @Option(
      names = "--input",
      paramLabel = "FILE",
      description = "Reads this file in place of the flow's source; - is standard input.")
  private @Nullable Path input;

  @Option(
      names = "--dataset",
      paramLabel = "NAME=FILE",
      description = "The file that holds a dataset.")
  Map<String, Path> datasets = new LinkedHashMap<>();

  @Mixin ParameterOptions parameters = new ParameterOptions();

  @Option(names = "--json", description = "Reports as JSON.")
  boolean json;

  @Nullable Path input() {
    return Path.of("-").equals(input) ? Path.of("/dev/stdin") : input;
  }
}
