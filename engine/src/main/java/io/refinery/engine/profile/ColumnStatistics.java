package io.refinery.engine.profile;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One column's values. It counts each different one, and all other work waits for the report. Past
 * the limit, the counts become a batch that is emptied into sketches whenever it is full.
 */
final class ColumnStatistics {
  /** A type is stored as its place here. */
  private static final List<Type> TYPES =
      List.of(
          Type.STRING,
          Type.INTEGER,
          Type.DECIMAL,
          Type.DOUBLE,
          Type.BOOLEAN,
          Type.TIMESTAMP,
          Type.DATE,
          Type.TIME,
          Type.BYTES,
          Type.LIST,
          Type.OBJECT);

  private final Map<Type, long[]> ofType = new EnumMap<>(Type.class);
  private Type lastType = Type.ANY;
  private long[] ofLastType = new long[1];
  private ValueCounts counts = new ValueCounts();
  private @Nullable Sketches sketches;
  private int capacity = Limits.PROFILE_EXACT_VALUES;

  void add(Type type, ByteSink key, long times) {
    count(type, times);
    counts.add(key.array(), 0, key.size(), times);
    makeRoom();
  }

  private void count(Type type, long times) {
    if (type != lastType) {
      lastType = type;
      ofLastType = ofType.computeIfAbsent(type, any -> new long[1]);
    }
    ofLastType[0] += times;
  }

  private void makeRoom() {
    if (counts.size() > capacity) {
      if (sketches == null) {
        sketch();
      } else {
        sketches.add(counts);
        counts.clear();
      }
    }
  }

  /** Gives up exactness, and the memory that the counts take. */
  Sketches sketch() {
    if (sketches == null) {
      sketches = new Sketches();
      capacity = Sketches.BATCH;
    }
    if (counts.size() > 0) {
      sketches.add(counts);
    }
    counts = new ValueCounts();
    return sketches;
  }

  void merge(ColumnStatistics other) {
    other.types().forEach(this::count);
    if (other.sketches != null) {
      sketch().merge(other.sketches);
    }
    ValueCounts more = other.counts;
    for (int entry = 0; entry < more.size(); entry++) {
      counts.add(
          more.keys(), more.from(entry), more.to(entry), more.hashOf(entry), more.count(entry));
      makeRoom();
    }
  }

  /** Adds what {@link #write} wrote. */
  void merge(ByteSource in) {
    for (int left = in.count(); left > 0; left--) {
      count(TYPES.get(in.next()), in.number());
    }
    if (in.next() == 1) {
      sketch().merge(in);
      return;
    }
    for (int left = in.count(); left > 0; left--) {
      byte[] key = in.block();
      counts.add(key, 0, key.length, in.number());
      makeRoom();
    }
  }

  void write(ByteSink out) {
    Map<Type, Long> types = types();
    out.putNumber(types.size());
    types.forEach((type, count) -> out.put(TYPES.indexOf(type)).putNumber(count));
    if (sketches != null) {
      sketch().write(out.put(1));
      return;
    }
    out.put(0).putNumber(counts.size());
    for (int entry = 0; entry < counts.size(); entry++) {
      int from = counts.from(entry);
      int to = counts.to(entry);
      out.putNumber(to - from).put(counts.keys(), from, to).putNumber(counts.count(entry));
    }
  }

  Map<Type, Long> types() {
    Map<Type, Long> types = new EnumMap<>(Type.class);
    ofType.forEach((type, count) -> types.put(type, count[0]));
    return types;
  }

  /** The bytes that {@link #sketch} would free. */
  long memory() {
    return counts.memory();
  }

  Distribution distribution() {
    return sketches == null ? Distribution.of(types(), counts) : Distribution.of(types(), sketch());
  }
}
