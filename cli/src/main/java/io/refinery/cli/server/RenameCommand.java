package io.refinery.cli.server;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "rename",
    description =
        "Gives a flow another name. It keeps its place, state, versions, rejects and readers.")
public final class RenameCommand extends ServerCommand {
  @Parameters(index = "0", paramLabel = "OLD", description = "The flow.")
  private String name = "";

  @Parameters(index = "1", paramLabel = "NEW", description = "Its new name.")
  private String to = "";

  @Override
  public void run() {
    print(client().rename(name, to));
  }
}
