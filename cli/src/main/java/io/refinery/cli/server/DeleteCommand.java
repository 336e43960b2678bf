package io.refinery.cli.server;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "delete",
    description = "Writes a flow's open windows, then removes it with its versions and state.")
public final class DeleteCommand extends ServerCommand {
  @Parameters(paramLabel = "NAME", description = "The flow.")
  private String name = "";

  @Option(
      names = "--force",
      description = "Deletes it even with open rejects, or windows that it cannot write.")
  private boolean force;

  @Override
  public void run() {
    print(client().delete(name, force));
  }
}
