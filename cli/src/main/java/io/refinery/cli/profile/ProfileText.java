package io.refinery.cli.profile;

import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.ColumnProfile;
import io.refinery.contracts.report.ColumnProfile.HistogramBin;
import io.refinery.contracts.report.ColumnProfile.ValueCount;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.contracts.report.SuggestedCheck;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A profile as tables for a terminal. */
public final class ProfileText {
  private static final String BARS = "▁▂▃▄▅▆▇█";
  private static final int WIDEST_VALUE = 24;
  private static final int VALUES_SHOWN = 3;
  private static final int CORRELATIONS_SHOWN = 10;

  private ProfileText() {}

  public static void print(ProfileReport report, PrintWriter out) {
    out.println(
        Figures.count(report.rows(), "row")
            + ", "
            + Figures.count(report.columns().size(), "column"));
    print(counts(report), out);
    if (report.level().includes(ProfileLevel.INTERMEDIATE)) {
      print(spreads(report), out);
      print(texts(report), out);
    }
    if (report.level() == ProfileLevel.ADVANCED) {
      print(shapes(report), out);
      print(correlations(report), out);
      out.println();
      out.println(
          Terminal.line(
              "Candidate keys: "
                  + (report.candidateKeys().isEmpty()
                      ? "none"
                      : String.join(", ", report.candidateKeys()))));
    }
    List<String> caveats = Figures.caveats(report);
    if (!caveats.isEmpty()) {
      out.println();
      caveats.forEach(caveat -> out.println(Terminal.line(caveat)));
    }
  }

  /** As steps to paste into a flow. */
  public static void print(List<SuggestedCheck> checks, PrintWriter out) {
    for (SuggestedCheck check : checks) {
      out.println(Terminal.line("# " + check.title()));
      out.println(Terminal.line("- " + check.step()));
    }
  }

  private static void print(Table table, PrintWriter out) {
    if (table.size() > 0) {
      out.println();
      table.print(out);
    }
  }

  private static Table counts(ProfileReport report) {
    Table table =
        new Table("COLUMN", "TYPE", "VALUES", "NULLS", "NULL%", "DISTINCT", "UNIQUE", "MIN", "MAX")
            .alignRight(4, 5, 6);
    for (ColumnProfile column : report.columns()) {
      table.add(
          column.name(),
          column.type(),
          column.values(),
          column.nulls(),
          Figures.percent(column.nullProportion()),
          Figures.of(column, "distinct", column.distinct()),
          Figures.of(column, "unique", column.unique()),
          column.min() == null ? null : Figures.value(column.min(), WIDEST_VALUE),
          column.max() == null ? null : Figures.value(column.max(), WIDEST_VALUE));
    }
    return table;
  }

  private static Table spreads(ProfileReport report) {
    Table table =
        new Table("COLUMN", "MEAN", "STDDEV", "Q1", "MEDIAN", "Q3", "HISTOGRAM")
            .alignRight(1, 2, 3, 4, 5);
    for (ColumnProfile column : report.columns()) {
      if (!column.histogram().isEmpty()) {
        table.add(
            column.name(),
            Figures.of(column, "mean", column.mean()),
            Figures.of(column, "stddev", column.stddev()),
            Figures.of(column, "q1", column.q1()),
            Figures.of(column, "median", column.median()),
            Figures.of(column, "q3", column.q3()),
            bars(column.histogram()));
      }
    }
    return table;
  }

  private static String bars(List<HistogramBin> bins) {
    double tallest = (double) bins.stream().mapToLong(HistogramBin::count).max().orElse(1);
    return bins.stream()
        .map(
            bin ->
                bin.count() == 0
                    ? "·"
                    : String.valueOf(
                        BARS.charAt((int) Math.ceil(bin.count() / tallest * BARS.length()) - 1)))
        .collect(Collectors.joining());
  }

  private static Table texts(ProfileReport report) {
    Table table =
        new Table("COLUMN", "MEANING", "VALID", "LENGTH", "MOST FREQUENT").alignRight(2, 3);
    for (ColumnProfile column : report.columns()) {
      ColumnProfile.TextLengths lengths = column.lengths();
      boolean plainlyNumbers =
          lengths == null
              && !column.histogram().isEmpty()
              && Objects.equals(column.validProportion(), 1.0)
              && List.of("integer", "decimal", "date").contains(column.meaning());
      if (column.validProportion() != null && !plainlyNumbers) {
        table.add(
            column.name(),
            column.meaning(),
            Figures.of(column, "valid_proportion", Figures.percent(column.validProportion())),
            lengths == null
                ? null
                : lengths.min() + (lengths.max() == lengths.min() ? "" : "-" + lengths.max()),
            leading(
                column, "top", column.top().stream().filter(each -> each.count() > 1).toList()));
      }
    }
    return table;
  }

  private static @Nullable String leading(
      ColumnProfile column, String figure, List<ValueCount> values) {
    return values.isEmpty()
        ? null
        : values.stream()
            .limit(VALUES_SHOWN)
            .map(
                each ->
                    Figures.value(each.value(), WIDEST_VALUE)
                        + " ("
                        + Figures.of(
                            column,
                            figure,
                            Figures.percent((double) each.count() / column.values()))
                        + ")")
            .collect(Collectors.joining(", "));
  }

  private static Table shapes(ProfileReport report) {
    Table table =
        new Table("COLUMN", "SKEWNESS", "KURTOSIS", "OUTLIERS", "PATTERNS").alignRight(1, 2);
    for (ColumnProfile column : report.columns()) {
      if (column.outliers() != null || !column.patterns().isEmpty()) {
        table.add(
            column.name(),
            Figures.of(column, "skewness", column.skewness()),
            Figures.of(column, "kurtosis", column.kurtosis()),
            Figures.outliers(column),
            leading(column, "patterns", column.patterns()));
      }
    }
    return table;
  }

  private static Table correlations(ProfileReport report) {
    Table table = new Table("COLUMN", "CORRELATES WITH", "PEARSON", "ROWS").alignRight(2);
    report.correlations().stream()
        .limit(CORRELATIONS_SHOWN)
        .forEach(
            pair ->
                table.add(
                    pair.left(),
                    pair.right(),
                    String.format(Locale.ROOT, "%.3f", pair.coefficient()),
                    pair.rows()));
    return table;
  }
}
