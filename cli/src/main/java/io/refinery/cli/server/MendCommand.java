package io.refinery.cli.server;

import io.refinery.contracts.report.MendReport;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "mend",
    description = "Proposes steps that make one reject's correction in all records like it.")
public final class MendCommand extends ServerCommand {
  @Parameters(paramLabel = "NAME", description = "The flow.")
  private String name = "";

  @Option(
      names = "--from",
      required = true,
      paramLabel = "FILE",
      description = "One line of an export of rejects, with its record corrected.")
  private Path export = Path.of("");

  @Override
  public void run() {
    MendReport report =
        client()
            .triage(
                name,
                "POST",
                "/mend",
                BodyPublishers.ofByteArray(ReplayCommand.read(export)),
                MendReport.class);
    print(
        report,
        () -> {
          report.steps().forEach(step -> out().println("- " + step));
          report
              .examples()
              .forEach(each -> note(each.column() + ": " + each.before() + " -> " + each.after()));
          note(
              String.format(
                  Locale.ROOT,
                  "First in the flow, this mends %,d of the %,d open rejects of step \"%s\". Publish it, then replay.",
                  report.mends(),
                  report.open(),
                  report.step()));
        });
  }
}
