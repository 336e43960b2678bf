package io.refinery.engine.aggregate;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remembers the values of the few rows whose keys sort first, for max_by and min_by. */
final class Ranking implements Accumulator {
  private static final Comparator<Entry> ORDER =
      (one, other) -> Arrays.compareUnsigned(one.order, other.order);

  private final Measure.Sorting sorting;
  private final int most;
  private final boolean givesList;
  private final List<Entry> entries = new ArrayList<>();
  private long bytes;

  /** The key and the value are encoded. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Entry(byte[] order, byte[] key, byte[] value) {
    long bytes() {
      return 80L + order.length + key.length + value.length;
    }
  }

  /** Without a count, the result is one value and not a list. */
  Ranking(Measure.Sorting sorting, @Nullable Integer count) {
    this.sorting = sorting;
    most = count == null ? 1 : count;
    givesList = count != null;
  }

  /** Takes a list of the key and the value. */
  @Override
  public void add(Object pair, long place) {
    Object key = ((List<?>) pair).get(0);
    byte[] order = sorting.key(key, place);
    if (entries.size() < most || Arrays.compareUnsigned(order, entries.get(most - 1).order) < 0) {
      ByteSink value = new ByteSink(64);
      ValueCodec.write(((List<?>) pair).get(1), value);
      insert(new Entry(order, KeptValues.encode(key), value.toArray()));
    }
  }

  @Override
  public void write(ByteSink out) {
    out.putNumber(entries.size());
    entries.forEach(entry -> out.putBlock(entry.order).putBlock(entry.key).putBlock(entry.value));
  }

  @Override
  public void merge(ByteSource written) {
    for (int left = written.count(); left > 0; left--) {
      byte[] order = written.block();
      byte[] key = written.block();
      insert(new Entry(sorting.restored(order, key), key, written.block()));
    }
  }

  @Override
  public @Nullable Object result(Iterator<byte[]> kept) {
    if (givesList) {
      return KeptValues.list(entries.size(), entries.stream().map(Entry::value).iterator());
    }
    return entries.isEmpty() ? null : ValueCodec.read(new ByteSource(entries.get(0).value));
  }

  @Override
  public long extraBytes() {
    return bytes;
  }

  private void insert(Entry entry) {
    boolean isLast = entries.isEmpty() || ORDER.compare(entry, entries.get(entries.size() - 1)) > 0;
    int found = isLast ? entries.size() : Collections.binarySearch(entries, entry, ORDER);
    entries.add(found < 0 ? -found - 1 : found, entry);
    bytes += entry.bytes();
    if (entries.size() > most) {
      bytes -= entries.remove(most).bytes();
    }
  }
}
