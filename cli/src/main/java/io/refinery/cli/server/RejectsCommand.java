package io.refinery.cli.server;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.cli.CommandFailure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "rejects", description = "Lists a flow's open rejects.")
public final class RejectsCommand extends ServerCommand {
  private static final int ROWS_IN_TABLE = 50;
  private static final int RECORD_WIDTH = 80;

  @Parameters(paramLabel = "NAME", description = "The flow.")
  private String name = "";

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most to list. Default: " + ROWS_IN_TABLE + ", or all with --json.")
  private @Nullable Integer limit;

  @Override
  public void run() {
    if (limit != null && limit < 1) {
      throw CommandFailure.refused("--limit is a number from 1");
    } else if (json) {
      long most = limit == null ? Long.MAX_VALUE : limit.longValue();
      client().rejects(name, most, line -> out().println(Terminal.line(line)));
    } else {
      tabulate(limit == null ? ROWS_IN_TABLE : limit);
    }
  }

  private void tabulate(int most) {
    List<Object[]> rows = new ArrayList<>();
    client().rejects(name, most + 1L, line -> rows.add(cells(line)));
    Table table = new Table("ORIGIN", "STEP", "COLUMN", "REASON", "RECORD");
    rows.stream().limit(most).forEach(table::add);
    print(table, name + " has no open rejects.");
    if (rows.size() > most) {
      note("There are more. Raise --limit, or list them all with --json.");
    }
  }

  private static Object[] cells(String line) {
    try {
      JsonNode reject = ServerClient.JSON.readTree(line);
      String record = text(reject.path("record"));
      return new Object[] {
        text(reject.path("origin")),
        text(reject.path("step")),
        text(reject.path("column")),
        text(reject.path("reason")),
        record.length() > RECORD_WIDTH ? record.substring(0, RECORD_WIDTH) + "…" : record
      };
    } catch (JsonProcessingException e) {
      throw CommandFailure.failed("a reject cannot be shown in a table; list them with --json");
    }
  }

  private static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText("-");
  }
}
