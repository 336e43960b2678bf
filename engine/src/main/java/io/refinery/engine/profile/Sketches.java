package io.refinery.engine.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.datasketches.common.ArrayOfStringsSerDe;
import org.apache.datasketches.frequencies.ErrorType;
import org.apache.datasketches.frequencies.ItemsSketch;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.sampling.VarOptItemsSketch;

/** What is kept of a column with too many different values to count each. Its size is bounded. */
final class Sketches {
  /** How many values are best gathered before they are added. */
  static final int BATCH = 4_095;

  static final int USUAL_BYTES = 400 << 10;

  /** Standard deviations on either side that hold 99% of estimates. */
  static final double CONFIDENCE = 2.576;

  /** From this size, leaving out a batch's single values errs less than counting them would. */
  private static final int THINNED_BATCH = 512;

  private static final int LOT_BITS = 52;
  private static final double LOTS = 0x1p52;
  private static final int FREQUENT_SIZE = 1_024;
  private static final int SAMPLE_SIZE = 1_024;
  private static final ArrayOfStringsSerDe STRINGS = new ArrayOfStringsSerDe();

  static final double SAMPLE_ERROR = CONFIDENCE * 0.5 / Math.sqrt(SAMPLE_SIZE);

  private final Totals totals = new Totals();
  private final DistinctCount distinct = new DistinctCount();
  private final DistinctSample repeats = new DistinctSample();
  private final Map<Kind, Quantiles> quantiles = new EnumMap<>(Kind.class);
  private final ItemsSketch<String> frequent = new ItemsSketch<>(FREQUENT_SIZE);
  private final VarOptItemsSketch<String> sample = VarOptItemsSketch.newInstance(SAMPLE_SIZE);
  private final SplittableRandom random = new SplittableRandom(1);
  private long values;
  // Each large batch keeps its single values from the frequent ones, which may so lack one each.
  private long thinnedBatches;

  /** Adds keys that are all different. */
  void add(KeyList batch) {
    add(batch, batch.hashes());
  }

  /** Adds up to {@link #BATCH} of any keys, and leaves the list fit only to be cleared. */
  void addWithRepeats(KeyList batch) {
    long[] hashes = batch.hashes();
    foldRepeats(batch, hashes);
    add(batch, hashes);
  }

  /** Moves the rows of each repeat to the key's first entry, so that it is worked on once. */
  private static void foldRepeats(KeyList batch, long[] hashes) {
    // One more than a key's number. Few are taken, so a look-up seldom takes a second step.
    char[] slots = new char[Integer.highestOneBit(hashes.length + 1) * 8];
    int[] entries = new int[hashes.length];
    int mask = slots.length - 1;
    for (int i = 0, entry = 0; i < hashes.length; i++, entry = batch.next(entry)) {
      int slot = (int) hashes[i] & mask;
      while (slots[slot] != 0 && hashes[slots[slot] - 1] != hashes[i]) {
        slot = (slot + 1) & mask;
      }
      if (slots[slot] == 0) {
        slots[slot] = (char) (i + 1);
        entries[i] = entry;
      } else {
        batch.addTo(entries[slots[slot] - 1], batch.count(entry));
        batch.addTo(entry, -batch.count(entry));
      }
    }
  }

  private void add(KeyList batch, long[] hashes) {
    totals.add(batch, this::quantiles);
    long[] mixed = distinct.add(hashes);
    boolean thinned = batch.size() >= THINNED_BATCH;
    thinnedBatches += thinned ? 1 : 0;
    values += batch.rows();
    // The sample is offered only a few times as many values as it could keep, each weighing more.
    double stride = Math.max(1, values / (8.0 * SAMPLE_SIZE));
    Draw draw =
        new Draw(
            batch, hashes, mixed, thinned ? 1 : 0, (long) (LOTS / stride), random.nextLong() | 1);
    while (draw.advance(repeats.threshold())) {
      long count = batch.count(draw.entry);
      if (mixed[draw.number] >>> 1 <= repeats.threshold()) {
        repeats.add(hashes[draw.number], count);
      }
      if (count > draw.rare) {
        frequent.update(packed(batch, draw.entry), count);
      }
      if (draw.lot() < (double) count * draw.chance) {
        sample.update(packed(batch, draw.entry), Math.max(stride, (double) count));
      }
    }
  }

  /** Walks a batch to the few keys that may matter to the sketches that keep some. */
  private static final class Draw {
    private final KeyList batch;
    private final long[] hashes;
    private final long[] mixed;
    private final long shuffle;
    final int rare;
    final long chance;
    int number = -1;
    int entry;

    /**
     * Starts before the first key.
     *
     * @param rare the most rows that a key may have and not be counted as frequent
     * @param chance how many of the lots put a key with one row in the sample
     * @param shuffle odd, and new for each batch, so that a value's lot is new too
     */
    Draw(KeyList batch, long[] hashes, long[] mixed, int rare, long chance, long shuffle) {
      this.batch = batch;
      this.hashes = hashes;
      this.mixed = mixed;
      this.rare = rare;
      this.chance = chance;
      this.shuffle = shuffle;
    }

    boolean advance(long threshold) {
      int at = number < 0 ? 0 : batch.next(entry);
      for (int i = number + 1; i < hashes.length; i++, at = batch.next(at)) {
        long count = batch.count(at);
        if ((count > rare || lot(i) < chance || mixed[i] >>> 1 <= threshold) && count > 0) {
          number = i;
          entry = at;
          return true;
        }
      }
      return false;
    }

    long lot() {
      return lot(number);
    }

    private long lot(int of) {
      return (hashes[of] * shuffle) >>> (Long.SIZE - LOT_BITS);
    }
  }

  private Quantiles quantiles(Kind kind) {
    return quantiles.computeIfAbsent(kind, any -> new Quantiles());
  }

  private static String packed(KeyList batch, int entry) {
    return ValueKey.pack(batch.key(entry));
  }

  void merge(Sketches other) {
    totals.merge(other.totals);
    distinct.merge(other.distinct);
    repeats.merge(other.repeats);
    other.quantiles.forEach((kind, sketch) -> quantiles(kind).merge(sketch));
    frequent.merge(other.frequent);
    other
        .sample
        .getSketchSamples()
        .forEach(each -> sample.update(each.getItem(), each.getWeight()));
    values += other.values;
    thinnedBatches += other.thinnedBatches;
  }

  Totals totals() {
    return totals;
  }

  DistinctSample repeats() {
    return repeats;
  }

  long distinct() {
    return Math.min(values, Math.round(distinct.estimate()));
  }

  /** Values that are surely frequent, with counts that are at most {@link #frequentError} low. */
  List<ValueCount> frequent() {
    return Stream.of(frequent.getFrequentItems(ErrorType.NO_FALSE_POSITIVES))
        .filter(row -> row.getLowerBound() > Math.max(1, thinnedBatches))
        .map(row -> new ValueCount(ValueKey.unpack(row.getItem()), row.getLowerBound()))
        .toList();
  }

  double frequentError() {
    return (double) (frequent.getMaximumError() + thinnedBatches) / values;
  }

  /** Some values, each standing for so many rows that together they stand for all. */
  List<ValueCount> sample() {
    double[] weight = {0};
    sample.getSketchSamples().forEach(each -> weight[0] += each.getWeight());
    List<ValueCount> found = new ArrayList<>();
    double passed = 0;
    long given = 0;
    for (var each : sample.getSketchSamples()) {
      passed += each.getWeight();
      long count = Math.round(passed / weight[0] * values) - given;
      given += count;
      found.add(new ValueCount(ValueKey.unpack(each.getItem()), count));
    }
    return found;
  }

  /** Positions that stand for the values of a measured kind. */
  List<ValueCount> positions(Kind kind) {
    return quantiles(kind).points();
  }

  void write(ByteSink out) {
    totals.write(out);
    out.putNumber(values).putNumber(thinnedBatches);
    distinct.write(out);
    repeats.write(out);
    out.putNumber(quantiles.size());
    quantiles.forEach((kind, sketch) -> sketch.write(out.putBlock(kind.name().getBytes(UTF_8))));
    out.putBlock(frequent.toByteArray(STRINGS));
    out.putBlock(sample.toByteArray(STRINGS));
  }

  /** Adds what {@link #write} wrote. */
  void merge(ByteSource in) {
    totals.merge(Totals.read(in));
    values += in.number();
    thinnedBatches += in.number();
    distinct.merge(in);
    repeats.merge(in);
    for (int left = in.count(); left > 0; left--) {
      quantiles(Kind.valueOf(new String(in.block(), UTF_8))).merge(in);
    }
    frequent.merge(ItemsSketch.getInstance(Memory.wrap(in.block()), STRINGS));
    VarOptItemsSketch.heapify(Memory.wrap(in.block()), STRINGS)
        .getSketchSamples()
        .forEach(each -> sample.update(each.getItem(), each.getWeight()));
  }
}
