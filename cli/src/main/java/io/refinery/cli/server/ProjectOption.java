package io.refinery.cli.server;

import io.refinery.contracts.flow.Flow;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The project in which a command looks for a name. */
public final class ProjectOption {
  @Option(names = "--project", paramLabel = "NAME", description = "The project. Default: default.")
  private @Nullable String name;

  public String name() {
    return nameOr(null);
  }

  /** The project that was given, or else the one that a file states. */
  String nameOr(@Nullable String stated) {
    return name != null ? name : Objects.requireNonNullElse(stated, Flow.DEFAULT_PROJECT);
  }
}
