package io.refinery.cli.server;

import io.refinery.cli.input.ParameterOptions;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.FlowParameters;
import io.refinery.contracts.flow.Names;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "publish",
    description = "Puts a flow on the control topic and waits for the verdict.")
public final class PublishCommand extends ServerCommand {
  @Parameters(paramLabel = "FLOW.yaml", description = "The flow, in YAML or JSON.")
  private Path file = Path.of("");

  @Mixin private ParameterOptions parameters = new ParameterOptions();

  @Option(names = "--keep-state", description = "Refuses an edit that would reset a step's state.")
  private boolean keepState;

  @Option(
      names = "--force",
      description =
          "Consents to writing records that a target already has from another flow, or to replacing another project's flow.")
  private boolean force;

  @Option(
      names = "--reprocess-from",
      paramLabel = "TIME",
      description =
          "Reads the source again from this time, or from earliest. Targets get those rows again.")
  private @Nullable String reprocessFrom;

  @Override
  public void run() {
    if (reprocessFrom != null && reprocessFrom.isBlank()) {
      throw CommandFailure.refused("--reprocess-from needs a time, or earliest");
    } else if (reprocessFrom != null && keepState) {
      throw CommandFailure.refused(
          "--reprocess-from resets every step's state, so it cannot go with --keep-state");
    }
    String text = parameters.loadOnly(file).text();
    ServerClient client = client();
    String name = nameIn(text, file);
    List<Finding> resets = client.resets(name, text, file.toString());
    if (!resets.isEmpty()) {
      confirm(Finding.render(resets, file.toString(), text));
    }
    Verdict verdict = client.publish(name, text, file.toString(), reprocessFrom, force);
    print(json ? verdict : verdict.withoutNotes(resets), file.toString(), text);
  }

  /** Only the name is needed here. The rest is the controller's to judge, and to remember. */
  static String nameIn(String text, Path file) {
    try {
      return FlowParameters.fill(Documents.parse(text)).nearest("name") instanceof Node.Scalar name
              && Names.isValid(name.text())
          ? name.text()
          : Flow.parse(text).name();
    } catch (Refusal refusal) {
      throw CommandFailure.refused(Terminal.lines(refusal.render(file.toString(), text)));
    }
  }

  private void confirm(String resets) {
    if (keepState) {
      throw CommandFailure.refused(
          Terminal.lines(resets + "\nnothing was published, because of --keep-state"));
    }
    warn(resets, "Publish it all the same?", "nothing was published");
  }
}
