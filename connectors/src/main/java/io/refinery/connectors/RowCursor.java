package io.refinery.connectors;

import io.refinery.engine.row.Reading;
import org.jspecify.annotations.Nullable;

/** One pass through the records of a {@link RowSource}. */
public interface RowCursor extends AutoCloseable {
  /** The next record's fields, or why it has none; null at the end. Fields stay valid for good. */
  @Nullable Reading next();

  /** The text of the record that {@link #next} has just found unreadable. */
  String text();

  @Override
  void close();
}
