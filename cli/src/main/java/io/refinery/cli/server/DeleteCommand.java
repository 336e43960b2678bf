package io.refinery.cli.server;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "delete",
    description = "Removes a flow, its versions and its state. Its output stays.")
public final class DeleteCommand extends ServerCommand {
  @Parameters(paramLabel = "NAME", description = "The flow.")
  private String name = "";

  @Override
  public void run() {
    print(client().delete(name));
  }
}
