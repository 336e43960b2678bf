package io.refinery.connectors;

import io.refinery.engine.row.Row;
import io.refinery.engine.value.Failure;
import org.jspecify.annotations.Nullable;

/** Takes rows in any format, all or nothing: closing it before {@link #commit} undoes it. */
public interface RowSink extends AutoCloseable {
  /** Writes the row, or says why this target cannot hold it. */
  @Nullable Failure write(Row row);

  /** Does all that can still fail, so that several sinks can then commit together. */
  void finish();

  void commit();

  @Override
  void close();
}
