package io.refinery.engine.dataset;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.TextCensus;
import io.refinery.engine.row.Finding;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a dataset whose range holds a value. A bound that is null is open. */
public final class RangeIndex {
  private static final byte[] LOWEST = new byte[0];

  private record Name(String from, String to) {}

  @SuppressWarnings("ArrayRecordComponent") // Ranges are never compared for equality.
  private record Range(int row, byte[] from, byte[] to) {}

  private final List<Range> byRow = new ArrayList<>();
  // Sorted by their starts, and read as a binary tree in which each node knows its latest end.
  private final Range[] tree;
  private final byte[][] latestEnds;
  private final TextCensus texts = new TextCensus();
  private final TextOrder order;
  private @Nullable Object specimen;

  private RangeIndex(Dataset.Rows rows, Slot from, Slot to) {
    rows.forEach(
        row -> {
          for (Slot bound : List.of(from, to)) {
            if (bound.get(row) instanceof String text) {
              texts.add(text, 1);
            }
          }
        });
    order = texts.finding() instanceof Finding.Ordered known ? known.order() : TextOrder.LETTERS;
    rows.forEach(
        row -> {
          Object start = order.read(from.get(row));
          Object end = order.read(to.get(row));
          specimen = specimen != null ? specimen : start != null ? start : end;
          byRow.add(
              new Range(
                  byRow.size(),
                  start == null ? LOWEST : OrderKey.ofValue(start),
                  OrderKey.ofValue(end)));
        });
    tree =
        byRow.stream()
            .sorted(Comparator.comparing(Range::from, Arrays::compareUnsigned))
            .toArray(Range[]::new);
    latestEnds = new byte[tree.length][];
    noteLatestEnd(0, tree.length);
  }

  public static RangeIndex of(Dataset dataset, String from, String to) {
    return dataset.derived(
        new Name(from, to),
        RangeIndex.class,
        rows -> new RangeIndex(rows, new Slot(from), new Slot(to)));
  }

  /** What the bounds that are text spell. */
  public TextCensus texts() {
    return texts;
  }

  /** The type of the bounds, or of what they spell. */
  public Type type() {
    return Values.typeOf(specimen);
  }

  /** Tells, by a row's number, whether its range holds the value. */
  public IntPredicate holding(Object value, boolean withEnd) {
    byte[] key = OrderKey.ofValue(value);
    return row -> holds(byRow.get(row), key, withEnd);
  }

  /** The rows' numbers, in their order. */
  public int[] rows(Object value, boolean withEnd) {
    IntStream.Builder found = IntStream.builder();
    search(0, tree.length, OrderKey.ofValue(value), withEnd, found);
    return found.build().sorted().toArray();
  }

  private byte[] noteLatestEnd(int low, int high) {
    if (low >= high) {
      return LOWEST;
    }
    int middle = (low + high) >>> 1;
    List<byte[]> ends =
        List.of(noteLatestEnd(low, middle), tree[middle].to, noteLatestEnd(middle + 1, high));
    latestEnds[middle] = Collections.max(ends, Arrays::compareUnsigned);
    return latestEnds[middle];
  }

  private void search(int low, int high, byte[] value, boolean withEnd, IntStream.Builder found) {
    int middle = (low + high) >>> 1;
    if (low >= high || Arrays.compareUnsigned(latestEnds[middle], value) < 0) {
      return;
    }
    search(low, middle, value, withEnd, found);
    if (holds(tree[middle], value, withEnd)) {
      found.add(tree[middle].row);
    }
    if (Arrays.compareUnsigned(tree[middle].from, value) <= 0) {
      search(middle + 1, high, value, withEnd, found);
    }
  }

  private static boolean holds(Range range, byte[] value, boolean withEnd) {
    return Arrays.compareUnsigned(range.from, value) <= 0
        && Arrays.compareUnsigned(value, range.to) < (withEnd ? 1 : 0);
  }
}
