package io.refinery.engine.learn;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cells of one row that a result may be made from. */
final class InputRow {
  static final int UNCACHED = -1;

  /** Longer cells are taken for missing, since the search grows with their length. */
  private static final int LONGEST_CELL = 1_000;

  private final @Nullable String[] texts;
  private final @Nullable Object[] values;

  /** Where pieces remember their value for this row, if the search comes back to it. */
  int cacheIndex = UNCACHED;

  InputRow(Row row, List<Slot> columns) {
    texts = new String[columns.size()];
    values = new Object[columns.size()];
    for (int i = 0; i < texts.length; i++) {
      Object value = columns.get(i).get(row);
      String text =
          value == null || value instanceof List || value instanceof Map
              ? null
              : columns.get(i).text(row);
      if (text != null && text.length() <= LONGEST_CELL) {
        texts[i] = text;
        values[i] = value;
      }
    }
  }

  @Nullable String text(int column) {
    return texts[column];
  }

  @Nullable Object value(int column) {
    return values[column];
  }

  List<@Nullable String> texts() {
    return Arrays.asList(texts);
  }

  boolean isEmpty() {
    return Stream.of(texts).allMatch(Objects::isNull);
  }
}
