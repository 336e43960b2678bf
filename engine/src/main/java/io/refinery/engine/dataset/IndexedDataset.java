package io.refinery.engine.dataset;

import io.refinery.engine.row.Heading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A dataset that keeps only its indexes on the heap, and reads its rows again to build each. */
public final class IndexedDataset implements Dataset {
  /** Rows that can be gone through any number of times. */
  @FunctionalInterface
  public interface Rows {
    void forEach(Consumer<Row> action);
  }

  private record IndexName(String column, boolean ignoreCase) {}

  private final Heading heading;
  private final Rows rows;
  private final Map<IndexName, KeyIndex> indexes = new ConcurrentHashMap<>();

  public IndexedDataset(Heading heading, Rows rows) {
    this.heading = heading;
    this.rows = rows;
  }

  @Override
  public Heading heading() {
    return heading;
  }

  @Override
  public KeyIndex index(String column, boolean ignoreCase) {
    return indexes.computeIfAbsent(new IndexName(column, ignoreCase), this::build);
  }

  private KeyIndex build(IndexName name) {
    HashKeyIndex index = new HashKeyIndex(name.ignoreCase);
    Slot slot = new Slot(name.column);
    rows.forEach(
        row -> {
          Object value = slot.get(row);
          String text = slot.text(row);
          if (value != null && text != null) {
            index.add(value, text);
          }
        });
    return index;
  }
}
