package io.refinery.engine.aggregate;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Bytes;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call of an aggregate function, checked.
 *
 * @param argument gives a row's value, null for a row that is skipped, or a failure
 * @param keeping the order in which the function needs all values again, if it does
 */
record Measure(Term argument, Type type, Supplier<Accumulator> start, @Nullable Sorting keeping) {
  /** Gives bytes that sort a value among those of its group. */
  @FunctionalInterface
  interface Sorting {
    byte[] key(Object value, long place);

    /** The key of a stored value, given the key that was stored with it. */
    default byte[] restored(byte[] key, byte[] value) {
      return key;
    }
  }

  /** For values that are keys, and of which one of each is enough. */
  static final Sorting DISTINCT = (key, place) -> ((Bytes) key).array();
}
