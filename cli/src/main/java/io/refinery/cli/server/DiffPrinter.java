package io.refinery.cli.server;

import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.DiffReport;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Objects;

/** Shows a diff to people. */
record DiffPrinter(PrintWriter out) {
  private static final int RECORD_WIDTH = 160;

  void print(DiffReport report) {
    out.println(
        report.version() == 0
            ? String.format(
                Locale.ROOT,
                "%,d records through the new flow: %,d written, %,d rejected, %,d filtered",
                report.records(),
                report.newlyAccepted(),
                report.newlyRejected(),
                report.newlyFiltered())
            : String.format(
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
      out.println(
          String.format(Locale.ROOT, "Rows of windows that change: %,d", report.changedTotals()));
    }
    if (!report.columns().isEmpty()) {
      Table columns = new Table("COLUMN", "CHANGES");
      report.columns().forEach((column, count) -> columns.add(column, count));
      out.println();
      columns.print(out);
    }
    report.examples().forEach(this::describe);
  }

  private void describe(DiffReport.DiffExample example) {
    String record = Objects.requireNonNullElse(example.record(), "(a tombstone)");
    out.println();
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
    out.println(Terminal.line(text));
  }
}
