package io.refinery.cli.server;

import io.refinery.cli.input.FlowFile;
import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.DiffReport;
import io.refinery.contracts.report.Finding;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description =
        "Shows what a flow's new text would change on recent records. Nothing is written.")
public final class DiffCommand extends ServerCommand {
  private static final int RECORD_WIDTH = 160;

  @Parameters(paramLabel = "FLOW.yaml", description = "The flow, in YAML or JSON.")
  private Path file = Path.of("");

  @Option(
      names = "--records",
      paramLabel = "N",
      description = "How many of the source's last records to try. Default: 1000.")
  private int records = 1_000;

  @Override
  public void run() {
    String text = FlowFile.load(file).text();
    DiffReport report =
        client().diff(PublishCommand.nameIn(text, file), text, file.toString(), records);
    Stream.concat(report.resets().stream(), report.notes().stream())
        .forEach(each -> note("note: " + Finding.render(List.of(each), file.toString(), text)));
    print(report, () -> describe(report));
  }

  private void describe(DiffReport report) {
    out()
        .println(
            String.format(
                Locale.ROOT,
                "%,d records against version %d: %,d same, %,d changed, %,d newly rejected, %,d newly accepted, %,d newly filtered",
                report.records(),
                report.version(),
                report.same(),
                report.changed(),
                report.newlyRejected(),
                report.newlyAccepted(),
                report.newlyFiltered()));
    if (report.changedTotals() > 0) {
      out()
          .println(
              String.format(
                  Locale.ROOT, "Rows of windows that change: %,d", report.changedTotals()));
    }
    if (!report.columns().isEmpty()) {
      Table columns = new Table("COLUMN", "CHANGES");
      report.columns().forEach((column, count) -> columns.add(column, count));
      out().println();
      columns.print(out());
    }
    report.examples().forEach(this::describe);
  }

  private void describe(DiffReport.DiffExample example) {
    String record = Objects.requireNonNullElse(example.record(), "(a tombstone)");
    out().println();
    line(
        example.change().replace('_', ' ')
            + (example.origin() == null ? "" : " " + example.origin())
            + ": "
            + (record.length() > RECORD_WIDTH ? record.substring(0, RECORD_WIDTH) + "…" : record));
    if (example.reason() != null) {
      line(
          (example.change().equals("newly_rejected") ? "  rejected at " : "  was rejected at ")
              + example.reason());
    }
    for (DiffReport.DiffCell cell : example.cells()) {
      line(
          "  %s%s: %s -> %s"
              .formatted(
                  cell.row() > 1 && example.origin() != null ? "row " + cell.row() + ", " : "",
                  cell.column(),
                  Objects.requireNonNullElse(cell.before(), "(absent)"),
                  Objects.requireNonNullElse(cell.after(), "(absent)")));
    }
  }

  private void line(String text) {
    out().println(Terminal.line(text));
  }
}
