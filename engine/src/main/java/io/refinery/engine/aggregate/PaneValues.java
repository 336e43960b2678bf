package io.refinery.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ValueCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values that a pane keeps for functions that need them all. All but the newest few are put
 * aside, so that a row costs the same however many came before it. Past the limit, all are dropped.
 */
final class PaneValues {
  private static final int NEWEST_BYTES = 4 * 1024;
  private static final Failure TOO_MANY =
      new Failure(
          "the window's values take more than the limit of %d MiB; make it shorter, or its groups smaller"
              .formatted(Limits.WINDOW_VALUES_BYTES >> 20));

  private final Summary summary;
  private final List<Measure> measures;
  private final Panes panes;
  private final List<Long> aside = new ArrayList<>();

  /** For each value: its measure's label, its place, and itself. */
  private final ByteSink newest = new ByteSink(16);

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

  PaneValues(Summary summary, Panes panes) {
    this.summary = summary;
    measures = summary.measures();
    this.panes = panes;
  }

  void add(List<@Nullable Object> arguments, long place) {
    for (int measure = 0; measure < measures.size(); measure++) {
      Measure.Sorting keeping = measures.get(measure).keeping();
      Object value = arguments.get(measure);
      if (keeping != null && value != null) {
        byte[] encoded = KeptValues.encode(value);
        if (!keeping.equals(Measure.DISTINCT) || !isAmongNewest(measure, encoded)) {
          int before = newest.putNumber(summary.label(measure)).size();
          newest.putNumber(place).putBlock(encoded);
          // The label counts as one byte against the limit.
          bytes += 1 + newest.size() - before;
        }
      }
    }
  }

  /** Puts aside, or drops, what a pane should not hold. */
  void write(ByteSink out) {
    if (isPastLimit()) {
      aside.forEach(panes.context().slots()::dropAside);
      aside.clear();
      newest.clear();
    } else if (newest.size() > NEWEST_BYTES) {
      aside.add(panes.context().slots().putAside(newest.toArray()));
      newest.clear();
    }
    out.putNumber(bytes).putBlock(newest.toArray()).putNumber(aside.size());
    aside.forEach(out::putNumber);
  }

  void merge(ByteSource written) {
    bytes += written.number();
    newest.put(written.block());
    for (int left = written.count(); left > 0; left--) {
      aside.add(written.number());
    }
  }

  /** Each measure's value, null or failure. Those that are left out are null. */
  List<@Nullable Object> results(Accumulators accumulators, BitSet leftOut) {
    List<List<Kept>> kept = new ArrayList<>();
    measures.forEach(measure -> kept.add(new ArrayList<>()));
    aside.forEach(number -> read(panes.context().slots().aside(number), kept));
    read(newest.toArray(), kept);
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
    long label = FigureMigration.label(stored, summary, panes.context().reader());
    int measure = measures.size() - 1;
    while (measure >= 0 && summary.label(measure) != label) {
      measure--;
    }
    return measure;
  }

  private boolean isAmongNewest(int measure, byte[] encoded) {
    for (ByteSource in = new ByteSource(newest.toArray()); in.hasMore(); ) {
      long its = in.number();
      in.number();
      if (Arrays.equals(in.block(), encoded) && its == summary.label(measure)) {
        return true;
      }
    }
    return false;
  }
}
