package io.refinery.engine.step;

import io.refinery.engine.value.OrderKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Entries of one key, in the unsigned byte order of their own keys. See {@link OrderKey}. */
public interface SortedState {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Entry(byte[] key, byte[] value) {}

  byte @Nullable [] get(byte[] key);

  /** Null removes the entry. */
  void put(byte[] key, byte @Nullable [] value);

  /** The first so many entries from one key on, and before another, or else to the end. */
  List<Entry> range(byte[] from, byte @Nullable [] before, int most);

  default List<Entry> first(int most) {
    return range(new byte[0], null, most);
  }

  /** The entries whose keys begin with these times, both included, or one in between. */
  default List<Entry> between(long from, long to, int most) {
    return range(OrderKey.of(from), to == Long.MAX_VALUE ? null : OrderKey.of(to + 1), most);
  }
}
