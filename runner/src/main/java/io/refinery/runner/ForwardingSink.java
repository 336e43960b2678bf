package io.refinery.runner;

import io.refinery.connectors.RowSink;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Failure;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A sink that only hands its rows over. */
record ForwardingSink(Consumer<Row> action) implements RowSink {
  @Override
  public @Nullable Failure write(Row row) {
    action.accept(row);
    return null;
  }

  @Override
  public void finish() {}

  @Override
  public void commit() {}

  @Override
  public void close() {}
}
