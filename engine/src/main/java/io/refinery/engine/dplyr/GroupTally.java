package io.refinery.engine.dplyr;

import io.refinery.engine.dplyr.Measure.Fold;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Works out measures for any number of groups, and gives them in the order of their keys. The first
 * groups are folded as their rows come; the values of later ones wait in a sorter, in row order, as
 * a sum of doubles depends on it. There, a group's kept values follow, measure by measure.
 */
final class GroupTally {
  private static final int MOST_FOLDS_HELD = 20_000;
  private static final int LONGEST_HELD_KEY = 256;
  private static final int ROWS = 0;

  private final List<Measure> measures;
  private final Sorter sorted;
  private final Map<Bytes, List<Fold>> held = new HashMap<>();
  private @Nullable Cursor cursor;

  /** A finished group, with what was said of its first row. */
  record Group(Bytes label, List<@Nullable Object> results) {}

  GroupTally(Figures figures, Workspace workspace) {
    measures = figures.measured().stream().map(Figures.Measured::measure).toList();
    sorted = workspace.sorter();
  }

  /** No key may be the start of another. */
  void add(byte[] key, Supplier<byte[]> label, List<@Nullable Object> arguments) {
    List<Fold> folds = held.get(new Bytes(key));
    if (folds == null) {
      ByteSink entry = new ByteSink(64).putBlock(key).putBlock(label.get());
      if (held.size() * (measures.size() + 1) < MOST_FOLDS_HELD && key.length <= LONGEST_HELD_KEY) {
        folds = begin();
        held.put(new Bytes(key), folds);
      } else {
        arguments.forEach(value -> ValueCodec.write(value, entry));
      }
      sorted.add(section(key, ROWS).toArray(), entry.toArray());
    }
    for (int i = 0; i < measures.size(); i++) {
      if (folds != null) {
        folds.get(i).add(arguments.get(i));
      }
      keep(key, i, arguments.get(i));
    }
  }

  boolean hasNext() {
    return cursor().hasEntry();
  }

  Group next() {
    ByteSource first = new ByteSource(cursor().value());
    byte[] key = first.block();
    List<Fold> folds = Objects.requireNonNullElseGet(held.remove(new Bytes(key)), this::begin);
    for (byte[] rows = section(key, ROWS).toArray();
        cursor().keyStartsWith(rows);
        cursor().advance()) {
      ByteSource entry = new ByteSource(cursor().value());
      entry.block();
      entry.block();
      for (int i = 0; entry.hasMore(); i++) {
        folds.get(i).add(ValueCodec.read(entry));
      }
    }
    List<@Nullable Object> results = new ArrayList<>();
    for (int i = 0; i < folds.size(); i++) {
      Iterator<Object> kept = kept(section(key, i + 1).toArray());
      results.add(folds.get(i).result(kept));
      kept.forEachRemaining(unread -> {});
    }
    return new Group(new Bytes(first.block()), results);
  }

  /** The results for a group without rows. */
  List<@Nullable Object> ofNothing() {
    List<@Nullable Object> results = new ArrayList<>();
    begin().forEach(fold -> results.add(fold.result(Collections.emptyIterator())));
    return results;
  }

  void close() {
    sorted.close();
  }

  private List<Fold> begin() {
    return measures.stream().map(Measure::begin).toList();
  }

  private void keep(byte[] key, int index, @Nullable Object value) {
    Measure measure = measures.get(index);
    if (measure.keeping() != Measure.Keeping.NOTHING && value != null && measure.takes(value)) {
      ByteSink place = section(key, index + 1);
      if (measure.keeping() == Measure.Keeping.BY_VALUE) {
        OrderKey.write(value, false, place);
      }
      ByteSink encoded = new ByteSink(16);
      ValueCodec.write(value, encoded);
      sorted.add(place.toArray(), encoded.toArray());
    }
  }

  private Iterator<Object> kept(byte[] prefix) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return cursor().keyStartsWith(prefix);
      }

      @Override
      public Object next() {
        Object value = ValueCodec.read(new ByteSource(cursor().value()));
        cursor().advance();
        return Objects.requireNonNull(value);
      }
    };
  }

  private Cursor cursor() {
    if (cursor == null) {
      cursor = sorted.read();
    }
    return cursor;
  }

  private static ByteSink section(byte[] key, int section) {
    return new ByteSink(key.length + 24).put(key).put(section >> 16).put(section >> 8).put(section);
  }
}
