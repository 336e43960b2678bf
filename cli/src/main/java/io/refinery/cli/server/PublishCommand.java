package io.refinery.cli.server;

import io.refinery.cli.CommandFailure;
import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Names;
import io.refinery.contracts.report.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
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
    String text = "";
    try (InputStream in = Files.newInputStream(file)) {
      text = Documents.decode(in.readNBytes(Limits.FLOW_BYTES + 1));
      Verdict verdict = client().publish(nameIn(text), text, file.toString());
      print(verdict, file.toString(), text);
    } catch (Refusal refusal) {
      throw CommandFailure.refused(Terminal.lines(refusal.render(file.toString(), text)));
    } catch (IOException e) {
      throw CommandFailure.refused(file + " cannot be read");
    }
  }

  /** Only the name is needed here. The rest is the controller's to judge, and to remember. */
  private static String nameIn(String text) {
    return Documents.parse(text).nearest("name") instanceof Node.Scalar name
            && Names.isValid(name.text())
        ? name.text()
        : Flow.parse(text).name();
  }
}
