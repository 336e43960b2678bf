package io.refinery.engine.profile;

import io.refinery.contracts.report.ColumnProfile;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.value.Values;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The figures of a column that stay exact in constant memory, however many values it has. */
final class Totals {

  private final Map<Kind, Object> least = new EnumMap<>(Kind.class);
  private final Map<Kind, Object> greatest = new EnumMap<>(Kind.class);
  private final PowerSums sums = new PowerSums();
  private final CentralMoments moments = new CentralMoments();
  private long nonFinite;
  private long texts;
  private long emptyTexts;
  private long characters;
  private long shortest = Long.MAX_VALUE;
  private long longest;

  /**
   * Adds a batch.
   *
   * @param quantiles gives what is told of a kind's finite values, or null
   */
  void add(KeyList keys, Function<Kind, @Nullable Quantiles> quantiles) {
    if (addTexts(keys)) {
      return;
    }
    Map<Kind, Line> lines = new EnumMap<>(Kind.class);
    Line line = null;
    KeyReader reader = new KeyReader(keys);
    for (int entry = 0; entry < keys.end(); entry = keys.next(entry)) {
      long times = keys.count(entry);
      if (times == 0 || keys.tag(entry) == ValueKey.TEXT) {
        continue;
      }
      Kind kind = reader.read(entry);
      double position = reader.position();
      if (kind == Kind.NUMBER) {
        sums.add(reader.unscaled(), reader.scale(), times);
      } else if (kind == null) {
        Object value = keys.value(entry);
        kind = addRare(value, times);
        if (!kind.isMeasured()) {
          continue;
        }
        position = Kind.position(value);
      }
      if (line == null || line.kind != kind) {
        line = lines.computeIfAbsent(kind, first -> new Line(first, keys));
      }
      line.add(entry, position, times);
    }
    lines.forEach((kind, each) -> each.finish(quantiles.apply(kind)));
  }

  /** Gives whether there was nothing else. UTF-8 sorts by code point, so it needs no decoding. */
  private boolean addTexts(KeyList keys) {
    int first = -1;
    int last = -1;
    boolean onlyText = true;
    for (int entry = 0; entry < keys.end(); entry = keys.next(entry)) {
      if (keys.tag(entry) != ValueKey.TEXT) {
        onlyText = false;
        continue;
      }
      addLength(keys.characters(entry) - 1, keys.count(entry));
      if (first < 0) {
        first = entry;
        last = entry;
      } else if (keys.isBefore(last, entry)) {
        last = entry;
      } else if (keys.isBefore(entry, first)) {
        first = entry;
      }
    }
    if (first >= 0) {
      widen(Kind.TEXT, keys.value(first));
      widen(Kind.TEXT, keys.value(last));
    }
    return onlyText;
  }

  /** Takes a value that had to be decoded. Gives a measured kind if it lies on that line. */
  private Kind addRare(Object value, long times) {
    if (value instanceof ValueKey.Abridged abridged && abridged.isText()) {
      addLength(abridged.length(), times);
      widen(Kind.TEXT, abridged.toString());
      return Kind.TEXT;
    } else if (value instanceof Double number && !Double.isFinite(number)) {
      nonFinite += times;
      return Kind.OTHER;
    } else if (value instanceof Number number) {
      sums.add(number, times);
    }
    Kind kind = Kind.of(Values.typeOf(value));
    if (kind != Kind.OTHER) {
      widen(kind, value);
    }
    return kind;
  }

  /** A batch's values of one measured kind. Only those that may be its extremes are decoded. */
  private final class Line {
    final Kind kind;
    private final KeyList keys;
    private final double[] positions;
    private final double[] weights;
    private final int[] entries;
    private int size;

    Line(Kind kind, KeyList keys) {
      this.kind = kind;
      this.keys = keys;
      positions = new double[keys.size()];
      weights = new double[keys.size()];
      entries = new int[keys.size()];
    }

    void add(int entry, double position, long times) {
      positions[size] = position;
      weights[size] = (double) times;
      entries[size++] = entry;
    }

    void finish(@Nullable Quantiles quantiles) {
      widenByExtremes();
      if (kind == Kind.NUMBER) {
        moments.add(positions, weights, size);
      }
      if (quantiles != null) {
        quantiles.add(positions, weights, size);
      }
    }

    /** Different values may be rounded to one position. */
    private void widenByExtremes() {
      double low = positions[0];
      double high = low;
      for (int i = 1; i < size; i++) {
        low = Math.min(low, positions[i]);
        high = Math.max(high, positions[i]);
      }
      for (int i = 0; i < size; i++) {
        if (positions[i] == low || positions[i] == high) {
          widen(kind, keys.value(entries[i]));
        }
      }
    }
  }

  private void addLength(long length, long times) {
    texts += times;
    characters += length * times;
    if (length < shortest || length > longest || length == 0) {
      emptyTexts += length == 0 ? times : 0;
      shortest = Math.min(shortest, length);
      longest = Math.max(longest, length);
    }
  }

  private void widen(Kind kind, @Nullable Object value) {
    if (value == null) {
      return;
    }
    Object low = min(kind);
    Object high = max(kind);
    if (low == null || Order.compare(value, low) < 0) {
      least.put(kind, value);
    }
    if (high == null || Order.compare(value, high) > 0) {
      greatest.put(kind, value);
    }
  }

  void merge(Totals other) {
    for (Kind kind : Kind.values()) {
      widen(kind, other.min(kind));
      widen(kind, other.max(kind));
    }
    sums.merge(other.sums);
    moments.merge(other.moments);
    nonFinite += other.nonFinite;
    texts += other.texts;
    emptyTexts += other.emptyTexts;
    characters += other.characters;
    shortest = Math.min(shortest, other.shortest);
    longest = Math.max(longest, other.longest);
  }

  @Nullable Object min(Kind kind) {
    return least.get(kind);
  }

  @Nullable Object max(Kind kind) {
    return greatest.get(kind);
  }

  PowerSums sums() {
    return sums;
  }

  CentralMoments moments() {
    return moments;
  }

  long nonFinite() {
    return nonFinite;
  }

  ColumnProfile.@Nullable TextLengths lengths() {
    return texts == 0
        ? null
        : new ColumnProfile.TextLengths(shortest, longest, (double) characters / texts, emptyTexts);
  }

  void write(ByteSink out) {
    for (Kind kind : Kind.values()) {
      ValueCodec.write(min(kind), out);
      ValueCodec.write(max(kind), out);
    }
    sums.write(out);
    moments.write(out);
    out.putNumber(nonFinite).putNumber(texts).putNumber(emptyTexts).putNumber(characters);
    out.putNumber(shortest).putNumber(longest);
  }

  static Totals read(ByteSource in) {
    Totals totals = new Totals();
    for (Kind kind : Kind.values()) {
      totals.widen(kind, ValueCodec.read(in));
      totals.widen(kind, ValueCodec.read(in));
    }
    totals.sums.merge(PowerSums.read(in));
    totals.moments.merge(CentralMoments.read(in));
    totals.nonFinite = in.number();
    totals.texts = in.number();
    totals.emptyTexts = in.number();
    totals.characters = in.number();
    totals.shortest = in.number();
    totals.longest = in.number();
    return totals;
  }
}
