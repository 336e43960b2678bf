package io.refinery.cli.server;

import io.refinery.cli.input.ParameterOptions;
import io.refinery.contracts.report.DiffReport;
import io.refinery.contracts.report.Finding;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description =
        "Shows what a flow's new text would change on recent records. Nothing is written.")
public final class DiffCommand extends ServerCommand {

  @Parameters(paramLabel = "FLOW.yaml", description = "The flow, in YAML or JSON.")
  private Path file = Path.of("");

  @Mixin private ParameterOptions parameters = new ParameterOptions();

  @Option(
      names = "--records",
      paramLabel = "N",
      description = "How many of the source's last records to try. Default: 1000.")
  private int records = 1_000;

  @Override
  public void run() {
    String text = parameters.loadOnly(file).text();
    DiffReport report =
        client().diff(PublishCommand.nameIn(text, file), text, file.toString(), records);
    Stream.concat(report.resets().stream(), report.notes().stream())
        .forEach(each -> note("note: " + Finding.render(List.of(each), file.toString(), text)));
    print(report, () -> new DiffPrinter(out()).print(report));
  }
}
