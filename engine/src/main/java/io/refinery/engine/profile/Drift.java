package io.refinery.engine.profile;

import io.refinery.contracts.flow.Type;
import io.refinery.contracts.report.ColumnProfile;
import io.refinery.contracts.report.DriftReport;
import io.refinery.contracts.report.DriftReport.ColumnDrift;
import io.refinery.engine.inference.Form;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** How the rows of one profile differ from those of an earlier one. */
public final class Drift {
  private static final int MOST_CATEGORIES = 1_000;
  private static final int VALUES_LISTED = 20;

  /** Rarer values are compared as one, or any column of names would always seem to drift. */
  private static final double LEAST_SHARE = 0.01;

  /** Nor does a value that was seen only a few times say anything about its share. */
  private static final int LEAST_COUNT = 2;

  private Drift() {}

  /** With no rows on either side there is nothing to compare, so no column is new or vanished. */
  public static DriftReport between(Profile before, Profile after) {
    boolean comparable = before.rows() > 0 && after.rows() > 0;
    Set<String> earlier = new LinkedHashSet<>(comparable ? before.columns() : List.of());
    Set<String> later = new LinkedHashSet<>(comparable ? after.columns() : List.of());
    return new DriftReport(
        before.rows(),
        after.rows(),
        later.stream().filter(name -> lacks(before, name, after)).toList(),
        earlier.stream().filter(name -> lacks(after, name, before)).toList(),
        later.stream().filter(earlier::contains).map(name -> of(name, before, after)).toList());
  }

  /** Lists that were all empty say nothing of what their items have. */
  private static boolean lacks(Profile profile, String name, Profile other) {
    String item = other.itemOf(name);
    return !profile.has(name) && (item == null || profile.has(item));
  }

  private static ColumnDrift of(String name, Profile earlier, Profile later) {
    Distribution before = earlier.statistics(name).distribution();
    Distribution after = later.statistics(name).distribution();
    Double distance = null;
    String measure = null;
    if (before.values() > 0 && after.values() > 0 && !(movesOn(before) && movesOn(after))) {
      Ranks from = before.ranks();
      Ranks to = before.kind() == after.kind() ? after.ranks() : null;
      distance = from != null && to != null ? from.distanceTo(to) : totalVariation(before, after);
      measure = from != null && to != null ? "kolmogorov_smirnov" : "total_variation";
    }
    boolean categories = isCategories(before) && isCategories(after);
    return new ColumnDrift(
        name,
        before.type().toString(),
        after.type().toString(),
        ColumnReport.share(earlier.places(name) - before.values(), earlier.places(name)),
        ColumnReport.share(later.places(name) - after.values(), later.places(name)),
        distance,
        measure,
        distance != null && !(before.isExact() && after.isExact()),
        categories ? lacking(before, after) : List.of(),
        categories ? lacking(after, before) : List.of());
  }

  /** Times and serial numbers differ between any two periods, which is no news. */
  private static boolean movesOn(Distribution column) {
    if (column.kind() == Kind.MOMENT) {
      return true;
    } else if (column.type() == Type.STRING) {
      return column.sample().stream()
          .allMatch(
              each ->
                  each.value() instanceof String text && Form.of(text).family() == Type.TIMESTAMP);
    }
    return column.type() == Type.INTEGER
        && column.values() > 1
        && column.isAllDifferent()
        && isSerial(column);
  }

  /** A partition or a filter leaves gaps in serial numbers, but not as wide as those in amounts. */
  private static boolean isSerial(Distribution column) {
    Object min = Objects.requireNonNull(column.totals().min(Kind.NUMBER));
    Object max = Objects.requireNonNull(column.totals().max(Kind.NUMBER));
    return column.values() >= MOST_CATEGORIES
        || Kind.position(max) - Kind.position(min) < 10.0 * column.values();
  }

  private static boolean isCategories(Distribution column) {
    return column.isExact()
        && column.distinct() <= MOST_CATEGORIES
        && column.kind() != Kind.OTHER
        && (column.values() == 0 || !movesOn(column));
  }

  private static List<ColumnProfile.ValueCount> lacking(Distribution here, Distribution there) {
    Map<Object, Long> known = counts(here);
    return ValueCount.top(
        there.frequent().stream().filter(each -> !known.containsKey(each.value())).toList(),
        VALUES_LISTED);
  }

  private static double totalVariation(Distribution before, Distribution after) {
    Map<Object, Long> earlier = counts(before);
    Map<Object, Long> later = counts(after);
    Set<Object> common = new HashSet<>();
    for (Distribution side : List.of(before, after)) {
      double least = Math.max(LEAST_COUNT, LEAST_SHARE * side.values());
      side.frequent().stream()
          .filter(each -> each.count() >= least)
          .forEach(each -> common.add(each.value()));
    }
    double gaps = 0;
    double restGap = 0;
    for (Object value : common) {
      double gap =
          ColumnReport.share(earlier.getOrDefault(value, 0L), before.values())
              - ColumnReport.share(later.getOrDefault(value, 0L), after.values());
      gaps += Math.abs(gap);
      restGap += gap;
    }
    return Math.min(1, (gaps + Math.abs(restGap)) / 2);
  }

  private static Map<Object, Long> counts(Distribution column) {
    return column.frequent().stream()
        .collect(Collectors.toMap(ValueCount::value, ValueCount::count, Long::sum));
  }
}
