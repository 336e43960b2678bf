package io.refinery.connectors;

import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import org.jspecify.annotations.Nullable;

/** Writes to one schema. After a refusal, part of what was refused is left in the sink. */
public interface RowEncoder {
  /** Appends the row, or says why it does not fit. */
  @Nullable Reject write(Row row, ByteSink out);

  /** Appends a value that is not a row, such as a key, or says why it does not fit. */
  @Nullable Failure writeValue(@Nullable Object value, ByteSink out);
}
