package io.refinery.engine.profile;

import io.refinery.contracts.report.ColumnProfile;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.value.Values;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The figures of a column that stay exact in constant memory, however many values it has. */
final class Totals {

  /** Told of each finite value of a measured kind. */
  interface Positions {
    void add(Kind kind, double position, long times);
  }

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

  void add(ValueCounts counts, Positions positions) {
    byte[] keys = counts.keys();
    int first = -1;
    int last = -1;
    for (int entry = 0; entry < counts.size(); entry++) {
      int from = counts.from(entry);
      int to = counts.to(entry);
      if (ValueKey.isText(keys, from)) {
        // UTF-8 sorts by code point, so text needs no decoding.
        addLength(ValueKey.characters(keys, from + 1, to), counts.count(entry));
        first = first < 0 || compare(counts, entry, first) < 0 ? entry : first;
        last = last < 0 || compare(counts, entry, last) > 0 ? entry : last;
      } else {
        add(ValueKey.read(keys, from, to), counts.count(entry), positions);
      }
    }
    if (first >= 0) {
      widen(Kind.TEXT, ValueKey.read(keys, counts.from(first), counts.to(first)));
      widen(Kind.TEXT, ValueKey.read(keys, counts.from(last), counts.to(last)));
    }
  }

  private static int compare(ValueCounts counts, int a, int b) {
    byte[] keys = counts.keys();
    return Arrays.compareUnsigned(
        keys, counts.from(a), counts.to(a), keys, counts.from(b), counts.to(b));
  }

  private void add(Object value, long times, Positions positions) {
    if (value instanceof ValueKey.Abridged abridged && abridged.isText()) {
      addLength(abridged.length(), times);
      widen(Kind.TEXT, abridged.toString());
      return;
    } else if (value instanceof Double number && !Double.isFinite(number)) {
      nonFinite += times;
      return;
    }
    Kind kind = Kind.of(Values.typeOf(value));
    if (kind != Kind.OTHER) {
      widen(kind, value);
    }
    if (kind.isMeasured()) {
      double position = Kind.position(value);
      positions.add(kind, position, times);
      if (value instanceof Number number) {
        sums.add(number, times);
        moments.add(position, times);
      }
    }
  }

  private void addLength(long length, long times) {
    texts += times;
    emptyTexts += length == 0 ? times : 0;
    characters += length * times;
    shortest = Math.min(shortest, length);
    longest = Math.max(longest, length);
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
