package io.refinery.cli.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.ColumnProfile;
import io.refinery.contracts.report.ColumnProfile.HistogramBin;
import io.refinery.contracts.report.ColumnProfile.ValueCount;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.contracts.report.SuggestedCheck;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** A profile as one HTML page, which loads nothing and runs nothing. */
final class ProfilePage {
  private static final int WIDEST_VALUE = 80;
  private static final int VALUES_SHOWN = 10;
  private static final int CORRELATIONS_SHOWN = 20;

  private final StringBuilder page = new StringBuilder();

  private ProfilePage() {}

  static String of(String subject, ProfileReport report, List<SuggestedCheck> checks) {
    return new ProfilePage().write(subject, report, checks);
  }

  private String write(String subject, ProfileReport report, List<SuggestedCheck> checks) {
    add(
        """
        <!doctype html>
        <html lang="en"><head><meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>Profile of %s</title>
        """,
        subject);
    page.append("<style>").append(style()).append("</style></head><body>\n");
    add(
        "<h1>%s</h1><p>%s, %s. Level: %s.</p>",
        subject,
        Figures.count(report.rows(), "row"),
        Figures.count(report.columns().size(), "column"),
        report.level());
    Figures.caveats(report).forEach(caveat -> add("<p class=\"caveat\">%s</p>", caveat));
    report
        .columns()
        .forEach(column -> column(column, report.candidateKeys().contains(column.name())));
    if (!report.correlations().isEmpty()) {
      add("<section><h2>Strongest correlations</h2><table class=\"bars\">");
      report.correlations().stream()
          .limit(CORRELATIONS_SHOWN)
          .forEach(
              pair ->
                  bar(
                      pair.left() + " and " + pair.right(),
                      Math.abs(pair.coefficient()),
                      String.format(Locale.ROOT, "%.3f", pair.coefficient())));
      add("</table></section>");
    }
    if (!checks.isEmpty()) {
      add("<section><h2>Suggested checks</h2><pre>");
      checks.forEach(
          check ->
              add(
                  "<span># %s</span>\n- %s",
                  Terminal.line(check.title()), Terminal.line(check.step())));
      add("</pre></section>");
    }
    add("</body></html>");
    return page.toString();
  }

  private void column(ColumnProfile column, boolean isKey) {
    add(
        "<section><h2>%s <small>%s%s%s</small></h2>",
        column.name(),
        column.type(),
        column.meaning() == null || List.of(column.type(), "text").contains(column.meaning())
            ? ""
            : ", " + column.meaning(),
        isKey ? ", candidate key" : "");
    double present = column.values() == 0 ? 0 : 1 - column.nullProportion();
    double valid = present * Objects.requireNonNullElse(column.validProportion(), 1.0);
    add(
        "<div class=\"quality\" title=\"%s valid, %s invalid, %s missing\"><b style=\"width:%s\"></b><i style=\"width:%s\"></i></div><div class=\"parts\"><dl>",
        Figures.percent(valid),
        Figures.percent(present - valid),
        Figures.percent(1 - present),
        length(valid),
        length(present - valid));
    figures(column);
    add("</dl>");
    histogram(column);
    values(
        "Most frequent",
        column,
        "top",
        column.top().stream().filter(each -> each.count() > 1).toList());
    values("Patterns", column, "patterns", column.patterns());
    add("</div></section>");
  }

  private void figures(ColumnProfile column) {
    figure("Values", column, "values", column.values());
    figure(
        "Nulls",
        column,
        "nulls",
        Figures.of(column.nulls()) + " (" + Figures.percent(column.nullProportion()) + ")");
    figure("Distinct", column, "distinct", column.distinct());
    figure("Unique", column, "unique", column.unique());
    figure(
        "Valid",
        column,
        "valid_proportion",
        column.validProportion() == null ? null : Figures.percent(column.validProportion()));
    figure("Minimum", column, "min", column.min());
    figure("First quartile", column, "q1", column.q1());
    figure("Median", column, "median", column.median());
    figure("Third quartile", column, "q3", column.q3());
    figure("Maximum", column, "max", column.max());
    figure("Mean", column, "mean", column.mean());
    figure("Deviation", column, "stddev", column.stddev());
    figure("Variance", column, "variance", column.variance());
    figure("Variation, %", column, "coefficient_of_variation", column.coefficientOfVariation());
    figure("Skewness", column, "skewness", column.skewness());
    figure("Kurtosis", column, "kurtosis", column.kurtosis());
    figure("Outliers", column, "", Figures.outliers(column));
    ColumnProfile.TextLengths lengths = column.lengths();
    figure(
        "Length",
        column,
        "lengths",
        lengths == null
            ? null
            : lengths.min() + " to " + lengths.max() + ", mean " + Figures.of(lengths.mean()));
  }

  private void figure(String label, ColumnProfile column, String figure, @Nullable Object value) {
    if (value != null) {
      add(
          "<dt>%s</dt><dd>%s</dd>",
          label, Figures.of(column, figure, Figures.value(value, WIDEST_VALUE)));
    }
  }

  private void histogram(ColumnProfile column) {
    List<HistogramBin> bins = column.histogram();
    if (bins.isEmpty()) {
      return;
    }
    double tallest = (double) bins.stream().mapToLong(HistogramBin::count).max().orElseThrow();
    add("<div><h3>Histogram</h3><div class=\"histogram\">");
    for (HistogramBin bin : bins) {
      add(
          "<div title=\"%s to %s: %s\">"
              + (bin.count() == 0 ? "%.0s" : "<b style=\"height:%s\"></b>")
              + "</div>",
          Figures.of(bin.from()),
          Figures.of(bin.to()),
          Figures.of(column, "histogram", bin.count()),
          length(bin.count() / tallest));
    }
    add(
        "</div><div class=\"axis\"><span>%s</span><span>%s</span></div></div>",
        Figures.of(bins.get(0).from()), Figures.of(bins.get(bins.size() - 1).to()));
  }

  private void values(String title, ColumnProfile column, String figure, List<ValueCount> values) {
    if (values.isEmpty()) {
      return;
    }
    add("<div><h3>%s</h3><table class=\"bars\">", title);
    for (ValueCount each : values.subList(0, Math.min(VALUES_SHOWN, values.size()))) {
      bar(
          Figures.value(each.value(), WIDEST_VALUE),
          (double) each.count() / values.get(0).count(),
          Figures.of(column, figure, each.count()));
    }
    add("</table></div>");
  }

  private void bar(String label, double share, String figure) {
    add(
        "<tr><th>%s</th><td class=\"bar\"><b style=\"width:%s\"></b></td><td>%s</td></tr>",
        label, length(share), figure);
  }

  private static String length(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  /** Only the template is markup: whatever fills it stays text. */
  private void add(String template, Object... texts) {
    Object[] escaped =
        Stream.of(texts)
            .map(text -> StringEscapeUtils.escapeHtml4(Terminal.line(text.toString())))
            .toArray();
    page.append(new Formatter(Locale.ROOT).format(template, escaped)).append('\n');
  }

  private static String style() {
    try (InputStream in =
        Objects.requireNonNull(ProfilePage.class.getResourceAsStream("profile.css"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
