package io.refinery.cli.file;

import io.refinery.cli.input.ParameterOptions;
import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.flow.Flow;
import io.refinery.runner.InputFiles;
import io.refinery.runner.SourceOpener;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A flow, and the files that it reads. */
final class FlowArguments {
  @Parameters(paramLabel = "FLOW.yaml", description = "The flow.")
  Path flow = Path.of("");

  @Option(
      names = "--input",
      paramLabel = "[NAME=]FILE",
      description =
          "Reads this file in place of the flow's source, or of the one with this name; - is standard input.")
  List<String> inputs = new ArrayList<>();

  @Option(
      names = "--at",
      paramLabel = "INPUT",
      split = ",",
      description =
          "Takes the rows of this source, step or route, in place of those that reach the targets.")
  List<String> at = new ArrayList<>();

  @Option(
      names = "--dataset",
      paramLabel = "NAME=FILE",
      description = "The file that holds a dataset.")
  Map<String, Path> datasets = new LinkedHashMap<>();

  @Mixin ParameterOptions parameters = new ParameterOptions();

  @Option(names = "--json", description = "Reports as JSON.")
  boolean json;

  SourceOpener sourcesOf(Flow parsed) {
    return new SourceOpener(
        parsed, flow, InputFiles.parse(inputs, parsed), datasets, Connections.ofProcess(), null);
  }
}
