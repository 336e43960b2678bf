package io.refinery.engine.aggregate;

import io.refinery.engine.expression.Call;
import io.refinery.engine.step.OperatorContext;
import io.refinery.engine.step.SortedState;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.ValueCodec;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One group's figures, out of which a row can be taken again. Sums and counts lie in a slot. The
 * values that a least, a greatest or a distinct count needs lie in sorted state, each with how
 * often it occurs.
 */
final class RetractableFigures {
  private static final long SLOT = 0;

  private final OperatorContext context;
  private final List<Figure> figures = new ArrayList<>();
  private long rows;

  private interface Figure {
    /** The sign is 1 to count the value in, and -1 to take it out. */
    void change(Object value, long place, int sign);

    @Nullable Object result();

    void write(ByteSink out);
  }

  RetractableFigures(Summary summary, OperatorContext context) {
    this.context = context;
    byte[] stored = context.slots().get(SLOT);
    ByteSource in = stored == null ? null : new ByteSource(stored);
    rows = in == null ? 0 : in.number();
    for (Measure measure : summary.measures()) {
      String name = "values " + figures.size();
      Accumulator kind = measure.start().get();
      if (kind instanceof Moments) {
        figures.add(new Sums(measure, in));
      } else if (kind instanceof Pick pick) {
        figures.add(new First(pick.sorting(), context.sorted(name)));
      } else {
        figures.add(new Count(measure.keeping() == null ? null : context.sorted(name), in));
      }
    }
  }

  /** Whether a function that keeps all of its values is one that these can follow. */
  static boolean canKeep(Call call) {
    return call.name().equals("count_distinct");
  }

  long rows() {
    return rows;
  }

  /** A row is taken out with the arguments and the place with which it was counted. */
  void change(List<@Nullable Object> arguments, long place, int sign) {
    rows += sign;
    for (int i = 0; i < figures.size(); i++) {
      Object value = arguments.get(i);
      if (value != null) {
        figures.get(i).change(value, place, sign);
      }
    }
  }

  List<@Nullable Object> results() {
    List<@Nullable Object> results = new ArrayList<>();
    figures.forEach(figure -> results.add(figure.result()));
    return results;
  }

  void save() {
    ByteSink out = new ByteSink(64).putNumber(rows);
    figures.forEach(figure -> figure.write(out));
    context.slots().put(SLOT, rows == 0 ? null : out.toArray());
  }

  /** Gives how often the value now occurs. */
  private static long count(SortedState values, byte[] key, int sign) {
    byte[] stored = values.get(key);
    long times = (stored == null ? 0 : new ByteSource(stored).number()) + sign;
    values.put(key, times == 0 ? null : new ByteSink(10).putNumber(times).toArray());
    return times;
  }

  /** Kept apart by the kind and scale of the numbers, so that one which has left leaves no mark. */
  private static final class Sums implements Figure {
    private static final long INTEGERS = Long.MIN_VALUE;
    private static final long DOUBLES = Long.MAX_VALUE;

    private final Measure measure;
    private final Map<Long, Moments> byKind = new TreeMap<>();

    Sums(Measure measure, @Nullable ByteSource in) {
      this.measure = measure;
      for (int left = in == null ? 0 : in.count(); in != null && left > 0; left--) {
        ofKind(in.number()).merge(in);
      }
    }

    @Override
    public void change(Object value, long place, int sign) {
      long kind =
          value instanceof BigDecimal exact
              ? exact.scale()
              : value instanceof Double ? DOUBLES : INTEGERS;
      if (sign > 0) {
        ofKind(kind).add(value, place);
      } else if (ofKind(kind).remove((Number) value) == 0) {
        byKind.remove(kind);
      }
    }

    @Override
    public @Nullable Object result() {
      Accumulator all = measure.start().get();
      byKind.values().forEach(some -> all.merge(new ByteSource(FigureLabels.bytesOf(some))));
      return all.result(Collections.emptyIterator());
    }

    @Override
    public void write(ByteSink out) {
      out.putNumber(byKind.size());
      byKind.forEach((kind, some) -> some.write(out.putNumber(kind)));
    }

    private Moments ofKind(long kind) {
      return byKind.computeIfAbsent(kind, first -> (Moments) measure.start().get());
    }
  }

  /** Each key is the value's place in the order, then the value, then how long that is. */
  private record First(Measure.Sorting sorting, SortedState values) implements Figure {
    @Override
    public void change(Object value, long place, int sign) {
      byte[] encoded = KeptValues.encode(value);
      ByteSink key = new ByteSink(48).put(sorting.key(value, place)).put(encoded);
      count(values, key.put(OrderKey.of(encoded.length)).toArray(), sign);
    }

    @Override
    public @Nullable Object result() {
      List<SortedState.Entry> first = values.first(1);
      if (first.isEmpty()) {
        return null;
      }
      byte[] key = first.get(0).key();
      int length = ByteBuffer.wrap(key).getInt(key.length - Integer.BYTES);
      return ValueCodec.read(new ByteSource(key).skip(key.length - Long.BYTES - length));
    }

    @Override
    public void write(ByteSink out) {}
  }

  /** Of all values, or of the different ones if it has a state for those. */
  private static final class Count implements Figure {
    private final @Nullable SortedState distinct;
    private long count;

    Count(@Nullable SortedState distinct, @Nullable ByteSource in) {
      this.distinct = distinct;
      count = in == null ? 0 : in.number();
    }

    @Override
    public void change(Object value, long place, int sign) {
      boolean matters =
          distinct == null || count(distinct, ((Bytes) value).array(), sign) == Math.max(sign, 0);
      count += matters ? sign : 0;
    }

    @Override
    public Object result() {
      return count;
    }

    @Override
    public void write(ByteSink out) {
      out.putNumber(count);
    }
  }
}
