package io.refinery.engine.meaning;

import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Some of a column's values, and the meaning that they show.
 *
 * @param counts how often each value occurs
 * @param missing how many rows have none
 */
public record ColumnSample(Column column, Map<Cell, Long> counts, long missing) {
  /** Dirty columns are the point, so a clear majority of the values is enough. */
  private static final double LEAST_SHARE = 0.6;

  private static final int FEW = 3;
  private static final Set<String> CODE_NAMES =
      Set.of(
          "zip",
          "zipcode",
          "postcode",
          "postal",
          "plz",
          "fips",
          "phone",
          "tel",
          "isbn",
          "ean",
          "upc",
          "ssn",
          "version");

  private record Fit(Meaning meaning, long signs, boolean hinted) {}

  public static ColumnSample of(Column column, List<Row> rows) {
    Slot slot = new Slot(column.name());
    Map<Cell, Long> counts = new LinkedHashMap<>();
    long missing = 0;
    for (Row row : rows) {
      for (Cell cell : Cell.ofEach(row, slot)) {
        if (cell == null) {
          missing++;
        } else {
          counts.merge(cell, 1L, Long::sum);
        }
      }
    }
    return new ColumnSample(column, Collections.unmodifiableMap(counts), missing);
  }

  /** How many rows have a value that passes the test. */
  public long count(Predicate<Cell> test) {
    long count = 0;
    for (Map.Entry<Cell, Long> entry : counts.entrySet()) {
      count += test.test(entry.getKey()) ? entry.getValue() : 0;
    }
    return count;
  }

  public long present() {
    return count(cell -> true);
  }

  public long invalid(Meaning meaning) {
    return count(cell -> !meaning.rule().accepts(cell));
  }

  /** Whether the column's name says that its digits are codes, of which others may start with 0. */
  public boolean isNamedAsCodes() {
    return Meaning.wordsOf(column.name()).anyMatch(CODE_NAMES::contains);
  }

  /** The meaning that the user forced, else the one that most values show, else text. */
  public Meaning meaning(Meanings meanings) {
    Meaning forced = column.meaning() == null ? null : meanings.find(column.meaning());
    if (forced != null) {
      return forced;
    }
    Map<Cell, Long> telling = new LinkedHashMap<>(counts);
    telling.keySet().removeIf(Cell::isMarker);
    ColumnSample values = new ColumnSample(column, telling, missing);
    double least = Math.max(1, LEAST_SHARE * values.present());
    double spare = values.present() - least;
    return meanings.all().stream()
        .filter(meaning -> meaning.rule().suits(column))
        .map(meaning -> values.fit(meaning, spare))
        .filter(fit -> fit.signs >= least)
        .max(
            Comparator.comparing(Fit::hinted)
                .thenComparingLong(Fit::signs)
                .thenComparingInt(fit -> fit.meaning.rank()))
        .map(Fit::meaning)
        .orElseGet(() -> Objects.requireNonNull(meanings.find("text")));
  }

  /** It gives up once more rows than can be spared are no sign of the meaning. */
  private Fit fit(Meaning meaning, double spare) {
    boolean hinted = meaning.isHintedBy(column.name());
    Rule rule = meaning.rule();
    long signs = 0;
    long others = 0;
    int different = 0;
    for (Map.Entry<Cell, Long> entry : counts.entrySet()) {
      Cell cell = entry.getKey();
      if (others > spare + 1 || rule.isRuledOutBy(cell)) {
        return new Fit(meaning, 0, hinted);
      } else if (rule.accepts(cell) && (hinted || rule.isSign(cell))) {
        signs += entry.getValue();
        different++;
      } else {
        others += entry.getValue();
      }
    }
    // Comments that mostly say "no" are neither booleans nor Norway.
    boolean byChance =
        !hinted && different <= FEW && counts.size() - different > 2 * different && hasProse();
    return new Fit(meaning, byChance ? 0 : signs, hinted);
  }

  private boolean hasProse() {
    return counts.keySet().stream().filter(cell -> cell.text().strip().contains(" ")).count() > 1;
  }
}
