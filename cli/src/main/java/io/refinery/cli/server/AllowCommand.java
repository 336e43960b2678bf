package io.refinery.cli.server;

import io.refinery.contracts.report.Verdict;
import java.net.http.HttpRequest.BodyPublishers;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "allow",
    description = "Adds rejected values to the dataset in which their step did not find them.")
public final class AllowCommand extends ServerCommand {
  @Parameters(paramLabel = "NAME", description = "The flow.")
  private String name = "";

  @Mixin private RejectFlags chosen = new RejectFlags();

  @Option(names = "--all", description = "Adds every value that was not found.")
  private boolean all;

  @Override
  public void run() {
    String path = "/allow?" + chosen.deliberateQuery(all);
    print(client().triage(name, "POST", path, BodyPublishers.noBody(), Verdict.class));
    note("Bring the records back with: refinery replay " + name);
  }
}
