package io.refinery.cli.server;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "resume", description = "Lets a paused flow go on from where it stopped.")
public final class ResumeCommand extends ServerCommand {
  @Parameters(paramLabel = "NAME", description = "The flow.")
  private String name = "";

  @Override
  public void run() {
    print(client().setPaused(name, false));
  }
}
