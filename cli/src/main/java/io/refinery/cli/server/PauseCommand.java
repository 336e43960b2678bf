package io.refinery.cli.server;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "pause", description = "Stops a flow from reading, and keeps its place.")
public final class PauseCommand extends ServerCommand {
  @Parameters(paramLabel = "NAME", description = "The flow.")
  private String name = "";

  @Override
  public void run() {
    print(client().setPaused(name, true));
  }
}
