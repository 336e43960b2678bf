package io.refinery.engine.aggregate;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.workspace.Allowance;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Works out measures for any number of groups of any size. Accumulators stay on the heap while they
 * fit, and are otherwise sorted by group and merged. Within a group, the sorter holds those first,
 * then the kept values of each measure, then the members.
 */
final class Tally {
  private static final int BYTES_PER_GROUP = 240;
  private static final int ACCUMULATORS = 0;
  private static final int MEMBERS = 0xFFFF;

  private final List<Measure> measures;
  private final Sorter sorted;
  private final Allowance allowance;
  private Map<Bytes, Partial> partials = new HashMap<>();

  /**
   * A finished group.
   *
   * @param place where its first row stood
   * @param label what was said of that row
   * @param members can be read only until the next group is given
   */
  record Group(
      Bytes key,
      long place,
      Bytes label,
      List<@Nullable Object> results,
      Iterator<byte[]> members) {}

  private final class Partial {
    final Accumulators accumulators = new Accumulators(measures);
    long place = Long.MAX_VALUE;
    byte[] label = new byte[0];

    long bytes() {
      return accumulators.bytes() + label.length;
    }
  }

  Tally(List<Measure> measures, Workspace workspace) {
    this.measures = measures;
    sorted = workspace.sorter();
    allowance = workspace.allowance();
  }

  void add(byte[] key, long place, Supplier<byte[]> label, List<@Nullable Object> arguments) {
    Bytes group = new Bytes(key);
    Partial partial = partials.get(group);
    long before = partial == null ? -BYTES_PER_GROUP - key.length : partial.bytes();
    if (partial == null) {
      partial = new Partial();
      partials.put(group, partial);
    }
    if (place < partial.place) {
      partial.place = place;
      partial.label = label.get();
    }
    partial.accumulators.add(arguments, place);
    keep(key, place, arguments);
    if (!allowance.take(partial.bytes() - before)) {
      movePartialsToSorter();
    }
  }

  /** Keeps something until the group, which must have a row, is finished. */
  void addMember(byte[] key, byte[] member) {
    sorted.add(section(key, MEMBERS).toArray(), member);
  }

  /** Gives the groups in the order of their keys. */
  void finish(Consumer<Group> groups) {
    movePartialsToSorter();
    for (Cursor cursor = sorted.read(); cursor.hasEntry(); ) {
      byte[] key = new ByteSource(cursor.key()).block();
      Partial whole = new Partial();
      values(cursor, key, ACCUMULATORS)
          .forEachRemaining(written -> merge(new ByteSource(written), whole));
      List<@Nullable Object> results =
          whole.accumulators.results(measure -> values(cursor, key, measure + 1));
      groups.accept(
          new Group(
              new Bytes(key),
              whole.place,
              new Bytes(whole.label),
              results,
              values(cursor, key, MEMBERS)));
    }
    sorted.close();
  }

  private void keep(byte[] key, long place, List<@Nullable Object> arguments) {
    for (int i = 0; i < measures.size(); i++) {
      Measure.Sorting keeping = measures.get(i).keeping();
      Object value = arguments.get(i);
      if (keeping != null && value != null) {
        sorted.add(
            section(key, i + 1).put(keeping.key(value, place)).toArray(), KeptValues.encode(value));
      }
    }
  }

  private void movePartialsToSorter() {
    ByteSink written = new ByteSink(256);
    partials.forEach(
        (key, partial) -> {
          written.clear();
          partial.accumulators.write(written.putNumber(partial.place).putBlock(partial.label));
          sorted.add(section(key.array(), ACCUMULATORS).toArray(), written.toArray());
        });
    partials = new HashMap<>();
    allowance.release();
  }

  private static void merge(ByteSource written, Partial whole) {
    long place = written.number();
    byte[] label = written.block();
    if (place < whole.place) {
      whole.place = place;
      whole.label = label;
    }
    whole.accumulators.merge(written);
  }

  private static ByteSink section(byte[] key, int section) {
    return new ByteSink(key.length + 24).putBlock(key).put(section >> Byte.SIZE).put(section);
  }

  /** Moves past whatever was left unread before this section, and reads the section. */
  private static Iterator<byte[]> values(Cursor cursor, byte[] key, int section) {
    byte[] prefix = section(key, section).toArray();
    while (cursor.hasEntry() && Arrays.compareUnsigned(cursor.key(), prefix) < 0) {
      cursor.advance();
    }
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return cursor.keyStartsWith(prefix);
      }

      @Override
      public byte[] next() {
        byte[] value = cursor.value();
        cursor.advance();
        return value;
      }
    };
  }
}
