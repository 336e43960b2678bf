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
 * One column's values. They wait as keys in a batch, which is counted in one go while the column's
 * tables are in the processor's cache. Each different value is counted, and all other work waits
 * for the report. Past the limit, batches go to sketches instead.
 */
@SuppressWarnings("EnumOrdinal") // Only in memory, where a map would cost more than the counting.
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

  /** Exact counts gain nothing from more, and a profile may have a thousand columns. */
  private static final int EXACT_BATCH = 255;

  /** A batch of long keys ends early. */
  private static final int WORDS_A_KEY = 8;

  private final long[] ofType = new long[Type.values().length];
  private KeyList batch = new KeyList();
  private int batchSize = EXACT_BATCH;
  private ValueCounts counts = new ValueCounts();
  private @Nullable Sketches sketches;
  private int mostExact = Limits.PROFILE_EXACT_VALUES;

  /** Where to put a value's key, before {@link #added} is called. */
  KeyList batch() {
    return batch;
  }

  void added(Type type) {
    ofType[type.ordinal()]++;
    countIfFull();
  }

  private void countIfFull() {
    if (batch.size() >= batchSize || batch.end() >= batchSize * WORDS_A_KEY) {
      countBatch();
    }
  }

  private void countBatch() {
    if (sketches != null) {
      sketches.addWithRepeats(batch);
      batch.clear();
      return;
    }
    counts.addAll(batch);
    batch.clear();
    if (counts.keys().size() > mostExact) {
      sketch();
    }
  }

  /** Turns to sketches past this many different values, which is fewer than the limit. */
  void sketchPast(int values) {
    mostExact = values;
  }

  /** Gives up exactness, and the memory that the counts take. */
  Sketches sketch() {
    if (sketches == null) {
      sketches = new Sketches();
      batchSize = Sketches.BATCH;
      counts.addAll(batch);
      sketches.add(counts.keys());
      counts = new ValueCounts();
    } else {
      sketches.addWithRepeats(batch);
    }
    batch = new KeyList();
    return sketches;
  }

  /** Each different value with its count, or null if the column is sketched. */
  @Nullable KeyList exactCounts() {
    countBatch();
    return sketches == null ? counts.keys() : null;
  }

  void merge(ColumnStatistics other) {
    other.types().forEach(this::count);
    KeyList more = other.exactCounts();
    if (more == null) {
      sketch().merge(other.sketch());
      return;
    }
    for (int entry = 0; entry < more.end(); entry = more.next(entry)) {
      batch.add(more, entry);
      countIfFull();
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
      batch.add(key, 0, key.length, in.number());
      countIfFull();
    }
  }

  private void count(Type type, long times) {
    ofType[type.ordinal()] += times;
  }

  void write(ByteSink out) {
    Map<Type, Long> types = types();
    out.putNumber(types.size());
    types.forEach((type, count) -> out.put(TYPES.indexOf(type)).putNumber(count));
    KeyList exact = exactCounts();
    if (exact == null) {
      sketch().write(out.put(1));
      return;
    }
    out.put(0).putNumber(exact.size());
    for (int entry = 0; entry < exact.end(); entry = exact.next(entry)) {
      out.putBlock(exact.key(entry)).putNumber(exact.count(entry));
    }
  }

  Map<Type, Long> types() {
    Map<Type, Long> types = new EnumMap<>(Type.class);
    for (Type type : TYPES) {
      if (ofType[type.ordinal()] > 0) {
        types.put(type, ofType[type.ordinal()]);
      }
    }
    return types;
  }

  /** The bytes that {@link #sketch} would free. */
  long memory() {
    return counts.memory() + batch.memory();
  }

  long heap() {
    return memory() + (sketches == null ? 0 : Sketches.USUAL_BYTES);
  }

  /** Frees the batch, which costs no exactness. */
  void compact() {
    countBatch();
    batch = new KeyList();
  }

  Distribution distribution() {
    KeyList exact = exactCounts();
    return exact == null ? Distribution.of(types(), sketch()) : Distribution.of(types(), exact);
  }
}
