package io.refinery.cli.server;

import io.refinery.contracts.flow.Flow;
import picocli.CommandLine.Option;

/** The project in which a command looks for a name. */
public final class ProjectOption {
  @Option(names = "--project", paramLabel = "NAME", description = "The project. Default: default.")
  private String name = Flow.DEFAULT_PROJECT;

  public String name() {
    return name;
  }
}
