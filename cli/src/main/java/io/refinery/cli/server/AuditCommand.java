package io.refinery.cli.server;

import io.refinery.cli.terminal.Table;
import io.refinery.contracts.report.AuditEntry;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "audit", description = "Lists who published and changed what, newest first.")
public final class AuditCommand extends ServerCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "Only the flow, dataset or other thing of this name.")
  private String name = "";

  @Option(names = "--project", paramLabel = "NAME", description = "Only this project.")
  private String project = "";

  @Option(names = "--author", paramLabel = "NAME", description = "Only this author.")
  private String author = "";

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Only from this ISO time or date on.")
  private String since = "";

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most to list. Default: ${DEFAULT-VALUE}.")
  private int limit = 100;

  @Override
  public void run() {
    StringBuilder path = new StringBuilder("audit?limit=" + limit);
    Map.of("name", name, "project", project, "author", author, "since", since)
        .forEach(
            (key, value) -> {
              if (!value.isEmpty()) {
                path.append('&').append(key).append('=').append(ServerClient.encode(value));
              }
            });
    List<AuditEntry> entries = List.of(client().call("GET", path.toString(), AuditEntry[].class));
    print(entries, () -> tabulate(entries));
  }

  private void tabulate(List<AuditEntry> entries) {
    Table table = new Table("TIME", "AUTHOR", "ACTION", "PROJECT", "NAME", "VERSION", "OUTCOME");
    for (AuditEntry entry : entries) {
      table.add(
          entry.time().replaceFirst("\\.\\d+", ""),
          entry.author(),
          entry.action(),
          Objects.toString(entry.project(), "-"),
          entry.name(),
          Objects.toString(entry.version(), "-"),
          entry.outcome());
    }
    print(table, "The audit trail has no such entry.");
  }
}
