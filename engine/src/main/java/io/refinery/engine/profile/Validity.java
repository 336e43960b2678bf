package io.refinery.engine.profile;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Json;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column's meaning and the share of its values that fit it.
 *
 * @param unjudged the share of values that were too long to keep, and so to judge
 */
record Validity(Meaning meaning, @Nullable Double share, double unjudged) {
  /** Every meaning is tried on this many values, and only the best on all. */
  private static final int TRIED = 200;

  static Validity of(Column column, List<ValueCount> values, Meanings meanings) {
    List<ValueCount> whole =
        values.stream().filter(each -> !(each.value() instanceof ValueKey.Abridged)).toList();
    Meaning meaning = new ColumnSample(column, spread(whole), 0).meaning(meanings);
    long all = ValueCount.total(values);
    long judged = ValueCount.total(whole);
    if (meaning.name().equals("text") || judged == 0) {
      return new Validity(meaning, all == 0 ? null : 1.0, 0);
    }
    long valid = 0;
    for (ValueCount each : whole) {
      valid += meaning.rule().accepts(cell(each)) ? each.count() : 0;
    }
    return new Validity(meaning, (double) valid / judged, 1 - (double) judged / all);
  }

  /** Values at even steps through the rows, in an order that does not depend on the rows' own. */
  private static Map<Cell, Long> spread(List<ValueCount> values) {
    Map<Cell, Long> cells = new LinkedHashMap<>();
    if (values.size() <= TRIED) {
      values.forEach(each -> cells.merge(cell(each), each.count(), Long::sum));
      return cells;
    }
    long[] order = new long[values.size()];
    Arrays.setAll(order, i -> (values.get(i).value().hashCode() * 0x9E3779B9L) << 32 | i);
    Arrays.sort(order);
    double step = (double) ValueCount.total(values) / TRIED;
    long passed = 0;
    for (long place : order) {
      ValueCount each = values.get((int) place);
      long steps = (long) ((passed + each.count()) / step) - (long) (passed / step);
      passed += each.count();
      if (steps > 0) {
        cells.merge(cell(each), steps, Long::sum);
      }
    }
    return cells;
  }

  private static Cell cell(ValueCount counted) {
    return counted.value() instanceof ValueKey.Written written
        ? new Cell(Objects.requireNonNull(Json.parse(written.json())), written.json())
        : Cell.of(counted.value());
  }
}
