package io.refinery.engine.cluster;

import io.refinery.contracts.Limits;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.KeyRule;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.row.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The values of a dataset's column, to be searched by their spelling. */
public final class Spellings {
  private record Name(String column, KeyRule rule) {}

  private final KeyRule rule;
  private final Map<String, List<Cell>> cells = new HashMap<>();
  private final SpellingIndex index;

  private Spellings(Dataset.Rows rows, Slot column, KeyRule rule) {
    this.rule = rule;
    rows.forEach(
        row -> {
          Cell cell = Cell.of(row, column);
          if (cell != null && isWhole()) {
            List<Cell> alike =
                cells.computeIfAbsent(rule.normal(cell.text()), first -> new ArrayList<>(1));
            if (!alike.contains(cell)) {
              alike.add(cell);
            }
          }
        });
    index = new SpellingIndex(isWhole() ? cells.keySet() : Set.of());
  }

  public static Spellings of(Dataset dataset, String column, KeyRule rule) {
    return dataset.derived(
        new Name(column, rule),
        Spellings.class,
        rows -> new Spellings(rows, new Slot(column), rule));
  }

  /** Whether the column is within the limit. If not, nothing is found in it. */
  public boolean isWhole() {
    return cells.size() <= Limits.SPELLINGS;
  }

  /** The nearest keys, each with the ways that the dataset writes it. Several mean a tie. */
  public List<List<Cell>> nearest(String text, int edits) {
    return index.nearest(rule.normal(text), edits).stream()
        .map(key -> cells.getOrDefault(key, List.of()))
        .toList();
  }
}
