package io.refinery.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.engine.step.SlotState;
import io.refinery.engine.step.StateReader;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ValueCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The values that a pane keeps for functions that need them all. All but the newest few are put
 * aside, so that a row costs about the same however many came before it. The repeats of a distinct
 * count are weeded out whenever the values may have doubled. Past the limit, all are dropped.
 */
final class PaneValues {
  private static final int FEWEST_NEWEST_BYTES = 512;
  private static final int FEWEST_TO_COMPACT = 16;
  private static final int FEWEST_TO_NOTE = 32;

  private static final int COMPACTED_BYTES = 64 * 1024;
  private static final Failure TOO_MANY =
      new Failure(
          "the window's values take more than the limit of %d MiB; make it shorter, or its groups smaller"
              .formatted(Limits.WINDOW_VALUES_BYTES >> 20));

  private final Summary summary;
  private final List<Measure> measures;
  private final StateReader reader;

  /** The values of distinct counts that have come since it was decoded, once there are some. */
  private @Nullable RepeatFilter repeats;

  private int added;

  /** The numbers of what is put aside. They stay encoded, as most rows only hand them on. */
  private final ByteSink aside = new ByteSink(0);

  private int asideCount;

  /** For each value: its measure's label, its place, and itself. */
  private final ByteSink newest = new ByteSink(0);

  /** What counts against the limit. A distinct count's values do once their repeats have gone. */
  private long bytes;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Kept(byte[] order, byte[] value) {}

  /** Drops the values that were put aside for what {@link #write} has written. */
  static void forget(ByteSource written, Panes panes) {
    written.number();
    written.block();
    for (int left = written.count(); left > 0; left--) {
      panes.context().slots().dropAside(written.number());
    }
  }

  PaneValues(Summary summary, StateReader reader) {
    this.summary = summary;
    measures = summary.measures();
    this.reader = reader;
  }

  long heapBytes() {
    return (long) aside.size()
        + newest.array().length
        + (repeats == null ? 0 : repeats.heapBytes());
  }

  /** What it takes to name all that is put aside. */
  int numberBytes() {
    return aside.size();
  }

  void add(List<@Nullable Object> arguments, long place) {
    for (int measure = 0; measure < measures.size(); measure++) {
      Object value = arguments.get(measure);
      if (measures.get(measure).keeping() != null && value != null) {
        boolean isDistinct = isDistinct(measure);
        int from = newest.size();
        int size =
            append(
                newest, summary.label(measure), isDistinct ? 0 : place, KeptValues.encode(value));
        bytes += isDistinct ? 0 : size;
        if (isDistinct && endsInRepeat(from)) {
          newest.truncate(from);
        }
      }
    }
  }

  /** Puts aside, or drops, what a pane should not hold. Nothing may be written after it. */
  void write(ByteSink out, SlotState slots) {
    // Each transaction copies the newest values and the numbers of the others. This keeps them
    // alike.
    int mostNewest = Math.max(FEWEST_NEWEST_BYTES, (int) Math.sqrt(8.0 * bytes));
    if (newest.size() > mostNewest && !isPastLimit()) {
      putNewestAside(mostNewest, slots);
      if (asideCount >= FEWEST_TO_COMPACT + bytes / mostNewest && hasDistinct()) {
        List<byte[]> compacted = withoutRepeats(all(slots));
        dropAll(slots);
        (isPastLimit() ? List.<byte[]>of() : compacted).forEach(values -> putAside(values, slots));
      }
    }
    if (isPastLimit()) {
      dropAll(slots);
    }
    out.putNumber(bytes).putNumber(newest.size()).put(newest.array(), 0, newest.size());
    out.putNumber(asideCount).put(aside.array(), 0, aside.size());
  }

  void merge(ByteSource written) {
    bytes += written.number();
    newest.put(written.block());
    asideCount += written.count();
    aside.put(written.rest());
  }

  /** Each measure's value, null or failure. Those that are left out are null. */
  List<@Nullable Object> results(Accumulators accumulators, BitSet leftOut, SlotState slots) {
    if (leftOut.isEmpty() && asideCount == 0 && newest.size() == 0 && !isPastLimit()) {
      return accumulators.results();
    }
    List<List<Kept>> kept = new ArrayList<>();
    measures.forEach(measure -> kept.add(new ArrayList<>()));
    if (!isPastLimit()) {
      (hasDistinct() ? withoutRepeats(all(slots)) : all(slots))
          .forEach(values -> read(values, kept));
    }
    List<@Nullable Object> results = new ArrayList<>();
    for (int i = 0; i < measures.size(); i++) {
      if (leftOut.get(i)) {
        results.add(null);
        continue;
      }
      kept.get(i).sort(Comparator.comparing(Kept::order, Arrays::compareUnsigned));
      results.add(
          isPastLimit() && measures.get(i).keeping() != null
              ? TOO_MANY
              : accumulators.result(i, kept.get(i).stream().map(Kept::value).iterator()));
    }
    return results;
  }

  private boolean isPastLimit() {
    return bytes > Limits.WINDOW_VALUES_BYTES;
  }

  private boolean isDistinct(int measure) {
    return measure >= 0 && Measure.DISTINCT.equals(measures.get(measure).keeping());
  }

  private boolean hasDistinct() {
    return measures.stream().anyMatch(measure -> Measure.DISTINCT.equals(measure.keeping()));
  }

  /** Gives what the value counts against the limit, in which its label is one byte. */
  private static int append(ByteSink to, long label, long place, byte[] encoded) {
    int before = to.putNumber(label).size();
    return 1 + to.putNumber(place).putBlock(encoded).size() - before;
  }

  private boolean endsInRepeat(int from) {
    if (repeats == null && ++added > FEWEST_TO_NOTE) {
      repeats = new RepeatFilter();
    }
    return repeats != null && !repeats.add(newest, from);
  }

  /** In pieces of about this size, as their number tells when the values may have doubled. */
  private void putNewestAside(int pieceBytes, SlotState slots) {
    byte[] values = newest.toArray();
    newest.clear();
    int from = 0;
    for (ByteSource in = new ByteSource(values); in.hasMore(); ) {
      in.number();
      in.number();
      in.skip(in.count());
      if (in.position() - from > pieceBytes) {
        putAside(Arrays.copyOfRange(values, from, in.position()), slots);
        from = in.position();
      }
    }
    newest.put(values, from, values.length);
  }

  private void putAside(byte[] values, SlotState slots) {
    aside.putNumber(slots.putAside(values));
    asideCount++;
  }

  private List<byte[]> all(SlotState slots) {
    List<byte[]> all = new ArrayList<>();
    forEachAside(number -> all.add(slots.aside(number)));
    all.add(newest.toArray());
    return all;
  }

  void dropAll(SlotState slots) {
    forEachAside(slots::dropAside);
    aside.clear();
    asideCount = 0;
    newest.clear();
  }

  private void forEachAside(LongConsumer action) {
    for (ByteSource numbers = new ByteSource(aside.toArray()); numbers.hasMore(); ) {
      action.accept(numbers.number());
    }
  }

  /** Takes all values, and counts those that are left against the limit. */
  private List<byte[]> withoutRepeats(List<byte[]> all) {
    Map<Integer, Set<Bytes>> seen = new HashMap<>();
    List<byte[]> left = new ArrayList<>();
    ByteSink chunk = new ByteSink(64);
    bytes = 0;
    for (byte[] values : all) {
      for (ByteSource in = new ByteSource(values); in.hasMore(); ) {
        long label = in.number();
        long place = in.number();
        byte[] encoded = in.block();
        int measure = measureOf(label);
        if (isDistinct(measure)
            && !seen.computeIfAbsent(measure, first -> new HashSet<>()).add(new Bytes(encoded))) {
          continue;
        } else if (chunk.size() > 0 && chunk.size() + encoded.length > COMPACTED_BYTES) {
          left.add(chunk.toArray());
          chunk.clear();
        }
        bytes += append(chunk, label, place, encoded);
      }
    }
    left.add(chunk.toArray());
    return left;
  }

  private void read(byte[] values, List<List<Kept>> into) {
    for (ByteSource in = new ByteSource(values); in.hasMore(); ) {
      int measure = measureOf(in.number());
      long place = in.number();
      byte[] encoded = in.block();
      if (measure < 0) {
        continue;
      }
      Object value = requireNonNull(ValueCodec.read(new ByteSource(encoded)));
      byte[] order = requireNonNull(measures.get(measure).keeping()).key(value, place);
      into.get(measure).add(new Kept(order, encoded));
    }
  }

  /** Negative for a measure that an edit has removed. */
  private int measureOf(long stored) {
    long label = FigureMigration.label(stored, summary, reader);
    return summary.measureOf(label, 0);
  }
}
