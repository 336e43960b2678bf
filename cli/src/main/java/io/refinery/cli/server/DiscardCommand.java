package io.refinery.cli.server;

import io.refinery.contracts.report.SettlementReport;
import java.net.http.HttpRequest.BodyPublishers;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "discard",
    description = "Gives up open rejects. They count as filtered, and stay on record.")
public final class DiscardCommand extends ServerCommand {
  @Parameters(paramLabel = "NAME", description = "The flow.")
  private String name = "";

  @Mixin private RejectFlags chosen = new RejectFlags();

  @Option(names = "--all", description = "Discards every open reject.")
  private boolean all;

  @Override
  public void run() {
    String path = "/discard?" + chosen.deliberateQuery(all);
    SettlementReport report =
        client().triage(name, "POST", path, BodyPublishers.noBody(), SettlementReport.class);
    print(report, () -> out().println(ReplayCommand.describe(name, report)));
  }
}
