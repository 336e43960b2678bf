package io.refinery.service.stream.format;

import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Writes a target's records, on one thread. It returns a failure for a row that the target cannot
 * take, and may throw an {@link Outage}. The headers are the outgoing record's, and may be changed.
 */
public interface TargetWriter {
  @Nullable Failure value(Row row, List<Header> headers, ByteSink out);

  /** Writes the new key of a target that has a {@code key}. */
  @Nullable Failure key(Object key, List<Header> headers, ByteSink out);
}
