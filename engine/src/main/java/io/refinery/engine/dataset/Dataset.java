package io.refinery.engine.dataset;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One version of some reference data. It never changes, and any thread may use it. It holds only
 * what steps ask of it, and reads its rows again to build each such thing, once.
 */
public final class Dataset {
  /** Stands in for a dataset that is not at hand. A plan made with it is only for checking. */
  public static final Dataset UNSEEN = new Dataset(RowSchema.UNKNOWN, action -> {});

  /** Rows that can be gone through any number of times. */
  @FunctionalInterface
  public interface Rows {
    void forEach(Consumer<Row> action);
  }

  private record IndexName(List<String> columns, KeyRule rule) {}

  private record AllRows() {}

  private final RowSchema rowSchema;
  private final Rows rows;
  private final Pages pages;
  private final Map<Record, Object> built = new ConcurrentHashMap<>();

  public Dataset(RowSchema rowSchema, Rows rows) {
    this(rowSchema, rows, Pages.HEAP);
  }

  public Dataset(RowSchema rowSchema, Rows rows, Pages pages) {
    this.rowSchema = rowSchema;
    this.rows = rows;
    this.pages = pages;
  }

  public RowSchema rowSchema() {
    return rowSchema;
  }

  public KeyIndex index(List<String> columns, KeyRule rule) {
    return derived(
        new IndexName(columns, rule),
        KeyIndex.class,
        all -> new KeyIndex(columns, rule, all, pages));
  }

  public KeyIndex index(String column, boolean ignoreCase) {
    return index(List.of(column), new KeyRule(ignoreCase, false));
  }

  public DatasetRows rows() {
    return derived(new AllRows(), DatasetRows.class, all -> new DatasetRows(rowSchema, all, pages));
  }

  /** Lets go of all that was built. Plans that have a part of it keep that. */
  public void dropIndexes() {
    built.clear();
  }

  /** Anything that is worked out from the rows, once for each equal name. */
  public <T> T derived(Record name, Class<T> type, Function<Rows, T> building) {
    // Every check shares the unseen dataset, which would otherwise gather their names for ever.
    return this == UNSEEN
        ? building.apply(rows)
        : type.cast(built.computeIfAbsent(name, first -> building.apply(rows)));
  }
}
