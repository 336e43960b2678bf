package io.refinery.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.connectors.file.OutputFile;
import io.refinery.contracts.report.RejectGroups;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  @Mixin private RejectFlags chosen = new RejectFlags();

  @Option(names = "--group", description = "Counts them by step, column, reason and value.")
  private boolean group;

  @Option(
      names = "--settled",
      description = "Lists those that were discarded or corrected instead.")
  private boolean settled;

  @Option(
      names = "--export",
      paramLabel = "FILE",
      description = "Writes them to a file as JSON Lines, for replay --from or run.")
  private @Nullable Path export;

  @Override
  public void run() {
    long all = limit == null ? Long.MAX_VALUE : limit.longValue();
    if (all < 1) {
      throw CommandFailure.refused("--limit is a number from 1");
    } else if (group && (settled || export != null)) {
      throw CommandFailure.refused(
          "--group counts open rejects, so it goes with neither --settled nor --export");
    } else if (group) {
      group(json ? all : rowsInTable());
    } else if (export != null) {
      export(export, all);
    } else if (json) {
      list(all, line -> out().println(Terminal.line(line)));
    } else {
      tabulate(rowsInTable());
    }
  }

  private int rowsInTable() {
    return limit == null ? ROWS_IN_TABLE : limit;
  }

  private void list(long most, Consumer<String> line) {
    String query = "limit=" + most + (settled ? "&settled=true" : "");
    client().rejects(name, chosen.query().isEmpty() ? query : query + "&" + chosen.query(), line);
  }

  private void group(long most) {
    RejectGroups all =
        client()
            .triage(
                name,
                "GET",
                "/groups?" + chosen.query(),
                BodyPublishers.noBody(),
                RejectGroups.class);
    List<RejectGroups.RejectGroup> shown = all.groups().stream().limit(most).toList();
    long rest = all.records() - shown.stream().mapToLong(RejectGroups.RejectGroup::count).sum();
    Table table = new Table("COUNT", "STEP", "COLUMN", "VALUE", "REASON");
    shown.forEach(
        each ->
            table.add(
                each.count(),
                stepOf(each.source(), each.step()),
                each.column(),
                each.value(),
                each.reason()));
    print(new RejectGroups(all.records(), shown, rest, all.asOf()), () -> print(table, none()));
    if (rest > 0) {
      note(String.format(Locale.ROOT, "%,d more are in groups that are not shown.", rest));
    }
  }

  private void export(Path path, long most) {
    long[] count = {0};
    try (OutputFile file = OutputFile.create(path)) {
      list(
          most,
          line -> {
            file.next().put((line + "\n").getBytes(UTF_8));
            count[0]++;
          });
      file.finish();
      file.commit();
    }
    note(String.format(Locale.ROOT, "Rejects written to %s: %,d", path, count[0]));
  }

  private String none() {
    return name
        + " has no "
        + (chosen.query().isEmpty() ? "" : "such ")
        + (settled ? "rejects on record." : "open rejects.");
  }

  private void tabulate(int most) {
    List<Object[]> rows = new ArrayList<>();
    list(most + 1L, line -> rows.add(cells(line)));
    Table table = new Table("ORIGIN", "STEP", "COLUMN", "REASON", "RECORD");
    rows.stream().limit(most).forEach(table::add);
    print(table, none());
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
        stepOf(reject.path("source").textValue(), text(reject.path("step"))),
        text(reject.path("column")),
        (reject.has("settled") ? text(reject.path("settled")) + ", after: " : "")
            + text(reject.path("reason")),
        record.length() > RECORD_WIDTH ? record.substring(0, RECORD_WIDTH) + "…" : record
      };
    } catch (JsonProcessingException e) {
      throw CommandFailure.failed("a reject cannot be shown in a table; list them with --json");
    }
  }

  private static String stepOf(@Nullable String source, String step) {
    return source == null ? step : step + " (from " + source + ")";
  }

  private static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText("-");
  }
}
