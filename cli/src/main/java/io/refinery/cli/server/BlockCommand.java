package io.refinery.cli.server;

import io.refinery.cli.input.FlowFile;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.report.BlockReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.engine.block.Block;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "block",
    description = "Keeps steps of your own in a project.",
    subcommands = {
      BlockCommand.Save.class,
      BlockCommand.ListAll.class,
      BlockCommand.Show.class,
      BlockCommand.Delete.class
    })
public final class BlockCommand {
  abstract static class InProject extends ServerCommand {
    @Mixin private ProjectOption project = new ProjectOption();

    String all() {
      return ProjectCommand.path(project.name()) + "/blocks";
    }

    String path(String name) {
      return all() + "/" + ServerClient.checked(name);
    }
  }

  @Command(name = "save", description = "Creates a block, or a new version of it.")
  static final class Save extends InProject {
    @Parameters(paramLabel = "BLOCK.yaml", description = "The block.")
    private Path file = Path.of("");

    @Override
    public void run() {
      String text = FlowFile.load(file).text();
      try {
        // The rest is for the server to check, as it may have other plugins.
        String name = Binder.bind(Documents.parse(text), Block.class).name();
        print(client().put(path(name), text));
      } catch (Refusal refusal) {
        throw CommandFailure.refused(Terminal.lines(refusal.render(file.toString(), text)));
      }
    }
  }

  @Command(name = "list", description = "Lists a project's blocks, and the flows that are behind.")
  static final class ListAll extends InProject {
    @Override
    public void run() {
      List<BlockReport> blocks = List.of(client().call("GET", all(), BlockReport[].class));
      Table table = new Table("BLOCK", "VERSION", "TECHNOLOGY", "USED BY", "BEHIND");
      for (BlockReport block : blocks) {
        List<String> behind =
            block.flows().stream()
                .filter(BlockReport.Use::behind)
                .map(BlockReport.Use::flow)
                .toList();
        table.add(
            block.name(),
            block.version(),
            block.technology(),
            block.flows().size() + block.jobs().size() + block.drafts().size(),
            behind.isEmpty() ? null : String.join(", ", behind));
      }
      print(
          blocks,
          () -> print(table, "There are no blocks. Make one with: refinery block save FILE"));
    }
  }

  @Command(name = "show", description = "Prints a block's text, and notes what uses it.")
  static final class Show extends InProject {
    @Parameters(paramLabel = "NAME", description = "The block.")
    private String name = "";

    @Override
    public void run() {
      BlockReport block = client().call("GET", path(name), BlockReport.class);
      print(block, () -> describe(block));
    }

    private void describe(BlockReport block) {
      out().println(Terminal.lines(block.text().stripTrailing()));
      note("version " + block.version() + ", saved " + block.saved());
      for (BlockReport.Use use : block.flows()) {
        note(
            "the flow "
                + use.flow()
                + " has version "
                + use.version()
                + (use.behind() ? ", and is behind" : ""));
      }
      block.jobs().forEach(job -> note("the job " + job + " uses it"));
      block.drafts().forEach(draft -> note("the draft " + draft + " uses it"));
    }
  }

  @Command(name = "delete", description = "Removes a block that nothing uses.")
  static final class Delete extends InProject {
    @Parameters(paramLabel = "NAME", description = "The block.")
    private String name = "";

    @Override
    public void run() {
      print(client().call("DELETE", path(name), Verdict.class));
    }
  }
}
