package io.refinery.runner;

import io.refinery.engine.row.Row;
import io.refinery.engine.value.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/**
 * The rows that draw the lowest lots. A lot follows from the seed and the row's place in the input,
 * so the sample is the same however the input is shared among threads.
 */
final class RowSample {
  private static final int MOST_ROWS = 1_000;
  private static final int MOST_CHARACTERS = 4 << 20;

  private record Drawn(long lot, long row, long sibling, String json) {}

  private final PriorityQueue<Drawn> drawn =
      new PriorityQueue<>(Comparator.comparingLong(Drawn::lot).reversed());
  private final long seed;
  private long characters;
  private long lowestDropped = Long.MAX_VALUE;
  private long lastRow;
  private long sibling;

  RowSample(long seed) {
    // The step "sample" may have drawn with the same seed, and its draw must not bear on this one.
    this.seed = new SplittableRandom(~seed).nextLong();
  }

  void offer(Row row) {
    long number = row.origin().row();
    sibling = number == lastRow ? sibling + 1 : 0;
    lastRow = number;
    long lot = new SplittableRandom(seed ^ (sibling << 40) ^ number).nextLong();
    if (lot < lowestDropped) {
      add(new Drawn(lot, number, sibling, Json.write(row.toObject())));
    }
  }

  void merge(RowSample other) {
    lowestDropped = Math.min(lowestDropped, other.lowestDropped);
    other.drawn.forEach(this::add);
  }

  private void add(Drawn row) {
    if (row.json.length() > MOST_CHARACTERS) {
      return;
    }
    drawn.add(row);
    characters += row.json.length();
    while (drawn.size() > MOST_ROWS
        || characters > MOST_CHARACTERS
        || (!drawn.isEmpty() && drawn.element().lot > lowestDropped)) {
      Drawn dropped = drawn.remove();
      characters -= dropped.json.length();
      lowestDropped = Math.min(lowestDropped, dropped.lot);
    }
  }

  /** In the order of the input, with values as JSON has them. */
  List<Map<String, Object>> rows() {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Drawn row :
        drawn.stream()
            .sorted(Comparator.comparingLong(Drawn::row).thenComparingLong(Drawn::sibling))
            .toList()) {
      if (Json.parse(row.json) instanceof Map<?, ?> cells) {
        Map<String, Object> named = new LinkedHashMap<>();
        cells.forEach((name, value) -> named.put((String) name, value));
        rows.add(named);
      }
    }
    return rows;
  }
}
