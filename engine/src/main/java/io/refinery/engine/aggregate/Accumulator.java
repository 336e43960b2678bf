package io.refinery.engine.aggregate;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * What one aggregate function remembers of one group. Its result does not depend on how the group's
 * values were split among accumulators, nor on the order in which those are merged.
 */
interface Accumulator {
  /** Takes a value that is not null. The place says where its row stood in the input. */
  void add(Object value, long place);

  void write(ByteSink out);

  /** Takes in what another accumulator of the same kind has written. */
  void merge(ByteSource written);

  /**
   * A value, null or a {@link Failure}.
   *
   * @param kept the group's values, encoded and in order, if the {@link Measure} keeps them
   */
  @Nullable Object result(Iterator<byte[]> kept);

  /** Roughly the heap that it holds beyond a small fixed size. */
  default long extraBytes() {
    return 0;
  }
}
