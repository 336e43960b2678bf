package io.refinery.cli.server;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.VersionReport;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "history", description = "Lists a flow's accepted versions, or prints one.")
public final class HistoryCommand extends ServerCommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The flow.")
  private String name = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "VERSION",
      description = "The version to print.")
  private @Nullable Integer number;

  @Override
  public void run() {
    List<VersionReport> versions = client().history(name);
    if (number == null) {
      print(versions, () -> tabulate(versions));
    } else if (number < 1 || number > versions.size()) {
      throw CommandFailure.refused(
          name + " has no version " + number + "; list them with: refinery history " + name);
    } else {
      VersionReport version = versions.get(number - 1);
      print(version, () -> version.text().lines().forEach(this::printKeepingTabs));
    }
  }

  private void printKeepingTabs(String line) {
    out()
        .println(
            Arrays.stream(line.split("\t", -1))
                .map(Terminal::line)
                .collect(Collectors.joining("\t")));
  }

  private void tabulate(List<VersionReport> versions) {
    Table table = new Table("VERSION", "ACCEPTED", "BY", "AUTHOR");
    for (VersionReport version : versions) {
      String by = version.restores() == null ? "publish" : "rollback to " + version.restores();
      table.add(version.version(), version.accepted(), by, version.author());
    }
    print(table, "No version of " + name + " was accepted. See why with: refinery status " + name);
  }
}
