package io.refinery.engine.profile;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Numbers;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A column's values as reports read them, whether they were counted or sketched.
 *
 * @param sample every value, or some that stand for all
 * @param frequent every value, or those known to be frequent
 * @param sketches null if the figures are exact
 */
record Distribution(
    Map<Type, Long> types,
    Totals totals,
    long distinct,
    long unique,
    List<ValueCount> sample,
    List<ValueCount> frequent,
    @Nullable Sketches sketches) {

  static Distribution of(Map<Type, Long> types, KeyList counts) {
    Totals totals = new Totals();
    totals.add(counts, kind -> null);
    List<ValueCount> all = new ArrayList<>(counts.size());
    long unique = 0;
    for (int entry = 0; entry < counts.end(); entry = counts.next(entry)) {
      Object value = counts.value(entry);
      all.add(new ValueCount(value, counts.count(entry)));
      unique += counts.count(entry) == 1 ? 1 : 0;
    }
    return new Distribution(types, totals, all.size(), unique, all, all, null);
  }

  static Distribution of(Map<Type, Long> types, Sketches sketches) {
    List<ValueCount> frequent = sketches.frequent();
    long distinct = sketches.distinct();
    long unique = Math.round(distinct * sketches.repeats().singleShare());
    return new Distribution(
        types, sketches.totals(), distinct, unique, sketches.sample(), frequent, sketches);
  }

  boolean isExact() {
    return sketches == null;
  }

  long values() {
    return types.values().stream().mapToLong(Long::longValue).sum();
  }

  Type type() {
    return types.keySet().stream().reduce(Type::or).orElse(Type.ANY);
  }

  /** The kind of most values, which is the one that ordered figures describe. */
  Kind kind() {
    Map<Kind, Long> kinds = new EnumMap<>(Kind.class);
    types.forEach((type, count) -> kinds.merge(Kind.of(type), count, Long::sum));
    return kinds.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(Kind.OTHER);
  }

  boolean isKeyOf(long rows) {
    return rows > 1 && values() == rows && kind() != Kind.OTHER && isAllDifferent();
  }

  /** Whether no value is known to occur twice. */
  boolean isAllDifferent() {
    long values = values();
    if (sketches == null) {
      return values > 0 && distinct == values;
    }
    return unique == distinct
        && frequent.isEmpty()
        && distinct >= values * (1 - DistinctCount.ERROR);
  }

  /**
   * The finite values of the main kind in order, or null if there are none or it is not measured.
   */
  @Nullable Ranks ranks() {
    Kind kind = kind();
    if (!kind.isMeasured() || totals.min(kind) == null) {
      return null;
    } else if (sketches != null) {
      return new Ranks(sketches.positions(kind));
    }
    List<ValueCount> points = new ArrayList<>(sample.size());
    for (ValueCount each : sample) {
      if (kind == Kind.NUMBER) {
        if (each.value() instanceof Number number && Numbers.isFinite(number)) {
          points.add(each);
        }
      } else if (each.kind() == kind) {
        points.add(new ValueCount(Kind.position(each.value()), each.count()));
      }
    }
    return new Ranks(points);
  }
}
