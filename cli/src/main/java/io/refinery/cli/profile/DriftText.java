package io.refinery.cli.profile;

import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.ColumnProfile.ValueCount;
import io.refinery.contracts.report.DriftReport;
import io.refinery.contracts.report.DriftReport.ColumnDrift;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A drift as a table for a terminal, with the columns that moved furthest first. */
public final class DriftText {
  private static final int VALUES_SHOWN = 3;
  private static final int WIDEST_VALUE = 20;

  private DriftText() {}

  public static void print(DriftReport drift, PrintWriter out) {
    out.println(
        Figures.count(drift.rowsBefore(), "row")
            + " before, "
            + Figures.of(drift.rowsAfter())
            + " after");
    if (drift.rowsBefore() == 0 || drift.rowsAfter() == 0) {
      out.println("There is nothing to compare.");
      return;
    }
    list("New columns: ", drift.newColumns(), out);
    list("Vanished columns: ", drift.vanishedColumns(), out);
    Table table =
        new Table("COLUMN", "TYPE", "NULLS", "DISTANCE", "NEW VALUES", "VANISHED VALUES")
            .alignRight(2, 3);
    drift.columns().stream()
        .sorted(Comparator.comparingDouble(DriftText::movement).reversed())
        .forEach(
            column ->
                table.add(
                    column.name(),
                    change(column.typeBefore(), column.typeAfter()),
                    change(
                        Figures.percent(column.nullProportionBefore()),
                        Figures.percent(column.nullProportionAfter())),
                    column.distance() == null
                        ? null
                        : String.format(
                            Locale.ROOT,
                            "%s%.3f",
                            column.approximate() ? "~" : "",
                            column.distance()),
                    values(column.newValues()),
                    values(column.vanishedValues())));
    if (table.size() > 0) {
      out.println();
      table.print(out);
    }
  }

  private static double movement(ColumnDrift column) {
    return Math.max(
        Objects.requireNonNullElse(column.distance(), 0.0),
        Math.abs(column.nullProportionAfter() - column.nullProportionBefore()));
  }

  private static void list(String title, List<String> names, PrintWriter out) {
    if (!names.isEmpty()) {
      out.println(Terminal.line(title + String.join(", ", names)));
    }
  }

  private static String change(String before, String after) {
    return before.equals(after) ? before : before + " → " + after;
  }

  private static @Nullable String values(List<ValueCount> values) {
    return values.isEmpty()
        ? null
        : values.stream()
            .limit(VALUES_SHOWN)
            .map(each -> Figures.value(each.value(), WIDEST_VALUE))
            .collect(Collectors.joining(", ", "", values.size() > VALUES_SHOWN ? ", …" : ""));
  }
}
