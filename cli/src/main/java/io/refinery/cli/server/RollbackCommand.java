package io.refinery.cli.server;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "rollback", description = "Publishes an earlier version's text as a new version.")
public final class RollbackCommand extends ServerCommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The flow.")
  private String name = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "VERSION",
      description = "The version to bring back. Default: the one before the latest.")
  private @Nullable Integer version;

  @Override
  public void run() {
    print(client().rollback(name, version));
  }
}
