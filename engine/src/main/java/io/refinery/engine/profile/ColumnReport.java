package io.refinery.engine.profile;

import io.refinery.contracts.flow.Type;
import io.refinery.contracts.report.ColumnProfile;
import io.refinery.contracts.report.ColumnProfile.ErrorBound;
import io.refinery.contracts.report.ColumnProfile.Outliers;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Order;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out one column's figures at a level. */
final class ColumnReport {
  private static final int TOP = 20;
  private static final int PATTERNS = 10;
  private static final int OUTLIERS_A_SIDE = 5;
  private static final BigDecimal FENCE = new BigDecimal("1.5");

  private final Column column;
  private final Distribution found;
  private final Kind kind;
  private final Type type;
  private final boolean intermediate;
  private final boolean advanced;
  private final @Nullable Ranks ranks;

  ColumnReport(Column column, Distribution found, ProfileLevel level) {
    this.column = column;
    this.found = found;
    kind = found.kind();
    type = found.types().isEmpty() ? column.type() : found.type();
    intermediate = level.includes(ProfileLevel.INTERMEDIATE);
    advanced = level.includes(ProfileLevel.ADVANCED);
    ranks = intermediate ? found.ranks() : null;
  }

  ColumnProfile of(long rows, Meanings meanings) {
    Totals totals = found.totals();
    long values = found.values();
    long count = ranks != null && kind == Kind.NUMBER ? totals.sums().count() : 0;
    BigDecimal mean = count > 0 ? totals.sums().mean() : null;
    BigDecimal variance = count > 1 ? totals.sums().variance(count - 1) : null;
    BigDecimal deviation = root(variance);
    Validity validity =
        intermediate && values > 0 ? Validity.of(column, found.sample(), meanings) : null;
    Map<String, Long> types = new LinkedHashMap<>();
    found.types().forEach((each, times) -> types.put(each.toString(), times));
    Map<String, ErrorBound> bounds = bounds(validity);
    TextExtremes texts = kind == Kind.TEXT ? TextExtremes.of(column, found) : null;
    Object min = texts == null ? totals.min(kind) : texts.min();
    Object max = texts == null ? totals.max(kind) : texts.max();
    if (texts != null && !texts.exact()) {
      mark(bounds, Sketches.SAMPLE_ERROR, "rank", "min", "max");
    }
    return new ColumnProfile(
        column.name(),
        type.toString(),
        types,
        validity == null ? column.meaning() : validity.meaning().name(),
        values,
        rows - values,
        found.distinct(),
        found.unique(),
        share(rows - values, rows),
        share(found.distinct(), values),
        share(found.unique(), values),
        totals.nonFinite(),
        min == null ? null : ValueKey.shown(min),
        max == null ? null : ValueKey.shown(max),
        finite(mean),
        finite(deviation),
        count > 0 ? finite(root(totals.sums().variance(count))) : null,
        finite(variance),
        mean == null || deviation == null || mean.signum() == 0
            ? null
            : finite(deviation.movePointRight(2).divide(mean, MathContext.DECIMAL128)),
        quartile(1),
        quartile(2),
        quartile(3),
        ranks != null && count > 0 ? finite(ranks.quartile(3).subtract(ranks.quartile(1))) : null,
        intermediate ? ValueCount.top(found.frequent(), TOP) : List.of(),
        ranks == null || min == null || max == null
            ? List.of()
            : Histogram.of(ranks, kind, type, Kind.position(min), Kind.position(max)),
        intermediate ? totals.lengths() : null,
        validity == null ? null : validity.share(),
        advanced ? ValueCount.top(TextPatterns.of(found.sample()), PATTERNS) : List.of(),
        advanced && ranks != null && count > 0 ? outliers(ranks) : null,
        advanced && count > 0 ? finite(totals.moments().skewness()) : null,
        advanced && count > 0 ? finite(totals.moments().kurtosis()) : null,
        List.copyOf(bounds.keySet()),
        bounds);
  }

  private @Nullable Object quartile(int which) {
    if (ranks == null) {
      return null;
    }
    BigDecimal quartile = ranks.quartile(which);
    return kind == Kind.NUMBER
        ? ValueKey.plainest(quartile)
        : kind.shown(quartile.doubleValue(), type);
  }

  private @Nullable Outliers outliers(Ranks ranks) {
    BigDecimal reach = ranks.quartile(3).subtract(ranks.quartile(1)).multiply(FENCE);
    Double lower = finite(ranks.quartile(1).subtract(reach));
    Double upper = finite(ranks.quartile(3).add(reach));
    if (lower == null || upper == null) {
      return null;
    }
    // A sketch may have dropped the extremes, but the totals have them.
    NavigableSet<Object> outside = new TreeSet<>(Order::compare);
    Stream.concat(
            Stream.of(found.totals().min(kind), found.totals().max(kind)).filter(Objects::nonNull),
            ranks.points().stream().map(ValueCount::value))
        .filter(value -> Kind.position(value) < lower || Kind.position(value) > upper)
        .forEach(outside::add);
    List<Object> low =
        outside.stream()
            .filter(value -> Kind.position(value) < lower)
            .limit(OUTLIERS_A_SIDE)
            .toList();
    List<Object> high =
        outside.descendingSet().stream()
            .filter(value -> Kind.position(value) > upper)
            .limit(OUTLIERS_A_SIDE)
            .toList();
    return new Outliers(
        lower,
        upper,
        Math.max(low.size(), ranks.below(lower)),
        Math.max(high.size(), ranks.above(upper)),
        Stream.concat(low.stream(), high.stream()).toList());
  }

  private Map<String, ErrorBound> bounds(@Nullable Validity validity) {
    Map<String, ErrorBound> bounds = new LinkedHashMap<>();
    Sketches sketches = found.sketches();
    if (sketches != null) {
      mark(bounds, DistinctCount.ERROR, "relative", "distinct", "distinct_proportion");
      double uniqueError =
          (DistinctCount.ERROR + DistinctSample.ERROR) * share(found.distinct(), found.values());
      mark(bounds, uniqueError, "share", "unique", "unique_proportion");
      if (ranks != null) {
        mark(bounds, Quantiles.RANK_ERROR, "rank", "q1", "median", "q3");
        mark(bounds, Quantiles.BIN_ERROR, "share", "histogram");
      }
      if (ranks != null && kind == Kind.NUMBER) {
        mark(bounds, 2 * Quantiles.RANK_ERROR, "rank", "iqr");
      }
      if (intermediate) {
        mark(bounds, sketches.frequentError(), "share", "top");
      }
      if (advanced && ranks != null && kind == Kind.NUMBER) {
        mark(bounds, Quantiles.BIN_ERROR, "share", "outliers");
      }
      if (advanced && found.types().containsKey(Type.STRING)) {
        mark(bounds, Sketches.SAMPLE_ERROR, "share", "patterns");
      }
    }
    if (validity != null && !validity.meaning().name().equals("text")) {
      double error = validity.unjudged() + (sketches == null ? 0 : Sketches.SAMPLE_ERROR);
      if (error > 0) {
        mark(bounds, error, "share", "valid_proportion");
      }
    }
    return bounds;
  }

  private static void mark(
      Map<String, ErrorBound> bounds, double error, String kind, String... figures) {
    for (String figure : figures) {
      bounds.put(figure, new ErrorBound(Math.ceil(error * 1e5) / 1e5, kind));
    }
  }

  static double share(long part, long whole) {
    return whole == 0 ? 0 : (double) part / whole;
  }

  private static @Nullable BigDecimal root(@Nullable BigDecimal square) {
    return square == null ? null : square.sqrt(MathContext.DECIMAL128);
  }

  private static @Nullable Double finite(@Nullable Number number) {
    return number != null && Double.isFinite(number.doubleValue()) ? number.doubleValue() : null;
  }
}
