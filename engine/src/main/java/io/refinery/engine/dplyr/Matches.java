package io.refinery.engine.dplyr;

import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.KeyIndex;
import io.refinery.engine.dataset.KeyRule;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a dataset's rows by their keys. In dplyr NA matches NA, which an index leaves out. */
final class Matches {
  private static final int[] NONE = new int[0];

  private final Dataset dataset;
  private final List<String> ownKeys;
  private final List<String> datasetKeys;
  private final List<Slot> slots;
  private final KeyIndex index;
  private final Map<Bytes, List<Integer>> incomplete;

  private record IncompleteKeys(List<String> columns) {}

  private record RowsByKey(Map<Bytes, List<Integer>> rows) {}

  Matches(Dataset dataset, List<String> ownKeys, List<String> datasetKeys, boolean missingMatches) {
    this.dataset = dataset;
    this.ownKeys = List.copyOf(ownKeys);
    this.datasetKeys = List.copyOf(datasetKeys);
    slots = ownKeys.stream().map(Slot::new).toList();
    index = dataset.index(this.datasetKeys, new KeyRule(false, false));
    incomplete =
        missingMatches
            ? dataset.derived(
                    new IncompleteKeys(this.datasetKeys),
                    RowsByKey.class,
                    rows -> incomplete(rows, datasetKeys))
                .rows
            : Map.of();
  }

  Dataset dataset() {
    return dataset;
  }

  List<String> ownKeys() {
    return ownKeys;
  }

  List<String> datasetKeys() {
    return datasetKeys;
  }

  /** The numbers of up to this many rows that match, in their order. */
  int[] of(Row row, int most) {
    List<Cell> key = Cell.ofAll(row, slots);
    if (key != null) {
      return index.rows(key, most);
    }
    List<Integer> rows = incomplete.get(key(row, slots));
    return rows == null ? NONE : rows.stream().limit(most).mapToInt(Integer::intValue).toArray();
  }

  private static RowsByKey incomplete(Dataset.Rows rows, List<String> columns) {
    List<Slot> slots = columns.stream().map(Slot::new).toList();
    Map<Bytes, List<Integer>> found = new HashMap<>();
    int[] number = {0};
    rows.forEach(
        row -> {
          if (Cell.ofAll(row, slots) == null) {
            found.computeIfAbsent(key(row, slots), first -> new ArrayList<>()).add(number[0]);
          }
          number[0]++;
        });
    return new RowsByKey(found);
  }

  private static Bytes key(Row row, List<Slot> slots) {
    List<@Nullable Object> parts = new ArrayList<>();
    slots.forEach(slot -> parts.add(slot.get(row)));
    return new Bytes(Keys.of(parts, false));
  }
}
