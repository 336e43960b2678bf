package io.refinery.stream.format;

import io.refinery.contracts.UnavailableException;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.stream.record.Header;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a target's records, on one thread. It returns a reject for a row that the target cannot
 * take, and may throw an {@link UnavailableException}. The headers are the outgoing record's, and
 * may be changed.
 */
public interface TargetWriter {
  @Nullable Reject value(Row row, List<Header> headers, ByteSink out);

  /** Writes the new key of a target that has a {@code key}. */
  @Nullable Reject key(Object key, List<Header> headers, ByteSink out);

  /** The key of a target that finds it in the row's own columns, or else null. */
  default @Nullable Object keyIn(Row row) {
    return null;
  }

  /** Hears of a key that goes to the target as it came. */
  default void keepKey(byte[] key, List<Header> headers) {}
}
