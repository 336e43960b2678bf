package io.refinery.engine.plan;

import io.refinery.engine.row.Row;

/** The endings of rows on a stream, where the caller keeps the state of keyed steps. */
public interface StreamListener extends RowListener {
  /** The row needs the state of this key. {@link Plan#follow} takes it on from there. */
  void keyed(Row row, Stage stage, int input, byte[] key);
}
