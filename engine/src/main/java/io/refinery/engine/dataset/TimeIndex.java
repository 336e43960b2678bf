package io.refinery.engine.dataset;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.OrderKey;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a dataset that have a key, by their times. One without a time has no match. */
public final class TimeIndex {
  private record Name(List<String> keys, KeyRule rule, String time) {}

  /** For each row, in order: its key, its time and its number. */
  private final byte[][] entries;

  private @Nullable Failure unreadable;

  private TimeIndex(Dataset.Rows rows, JoinKey key, Slot time) {
    Conversion toTimestamp = Conversion.to(Type.TIMESTAMP);
    List<byte[]> all = new ArrayList<>();
    int[] number = {0};
    rows.forEach(
        row -> {
          byte[] own = key.of(row);
          Object moment = toTimestamp.apply(time.get(row));
          if (own != null && moment instanceof Instant instant) {
            all.add(entry(own, instant, number[0]));
          } else if (moment instanceof Failure failure && unreadable == null) {
            unreadable = failure;
          }
          number[0]++;
        });
    entries = all.toArray(byte[][]::new);
    Arrays.sort(entries, Arrays::compareUnsigned);
  }

  public static TimeIndex of(Dataset dataset, JoinKey key, String time) {
    return dataset.derived(
        new Name(key.names(), key.rule(), time),
        TimeIndex.class,
        rows -> new TimeIndex(rows, key, new Slot(time)));
  }

  /** The first of the dataset's times that could not be read. */
  public @Nullable Failure unreadable() {
    return unreadable;
  }

  /**
   * The numbers of the last so many rows between two times, both included, from the earliest on.
   */
  public int[] last(byte[] key, Instant from, Instant to, int most) {
    int end = placeOf(entry(key, to, Integer.MAX_VALUE));
    int start = Math.max(placeOf(entry(key, from, -1)), end - most);
    return IntStream.range(start, end)
        .map(at -> ByteBuffer.wrap(entries[at]).getInt(entries[at].length - Integer.BYTES))
        .toArray();
  }

  /** The bound has a number that no row has. */
  private int placeOf(byte[] bound) {
    return -Arrays.binarySearch(entries, bound, Arrays::compareUnsigned) - 1;
  }

  private static byte[] entry(byte[] key, Instant time, int number) {
    return new ByteSink(key.length + 24)
        .putBlock(key)
        .put(OrderKey.ofValue(time))
        .put(OrderKey.of(number))
        .toArray();
  }
}
