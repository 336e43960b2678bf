package io.refinery.cli.server;

import io.refinery.cli.CommandFailure;
import io.refinery.cli.FlowFile;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Names;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "publish",
    description = "Puts a flow on the control topic and waits for the verdict.")
public final class PublishCommand extends ServerCommand {
  @Parameters(paramLabel = "FLOW.yaml", description = "The flow, in YAML or JSON.")
  private Path file = Path.of("");

  @Override
  public void run() {
    String text = FlowFile.load(file).text();
    print(client().publish(nameIn(text, file), text, file.toString()), file.toString(), text);
  }

  /** Only the name is needed here. The rest is the controller's to judge, and to remember. */
  static String nameIn(String text, Path file) {
    try {
      return Documents.parse(text).nearest("name") instanceof Node.Scalar name
              && Names.isValid(name.text())
          ? name.text()
          : Flow.parse(text).name();
    } catch (Refusal refusal) {
      throw CommandFailure.refused(Terminal.lines(refusal.render(file.toString(), text)));
    }
  }
}
