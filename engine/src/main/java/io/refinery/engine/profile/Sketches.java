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
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.apache.datasketches.kll.KllSketch;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.quantilescommon.QuantilesDoublesSketchIterator;
import org.apache.datasketches.sampling.VarOptItemsSketch;

/** What is kept of a column with too many different values to count each. Its size is bounded. */
final class Sketches {
  /** How many different values are best gathered before they are added. */
  static final int BATCH = 4_000;

  /** Standard deviations on either side that hold 99% of estimates. */
  static final double CONFIDENCE = 2.576;

  private static final int DISTINCT_BITS = 16;
  private static final int QUANTILE_SIZE = 800;
  private static final int FREQUENT_SIZE = 1_024;
  private static final int SAMPLE_SIZE = 1_024;
  private static final ArrayOfStringsSerDe STRINGS = new ArrayOfStringsSerDe();

  static final double DISTINCT_ERROR = CONFIDENCE * 1.04 / Math.sqrt(1 << DISTINCT_BITS);
  static final double RANK_ERROR = KllSketch.getNormalizedRankError(QUANTILE_SIZE, false);
  static final double BIN_ERROR = KllSketch.getNormalizedRankError(QUANTILE_SIZE, true);
  static final double SAMPLE_ERROR = CONFIDENCE * 0.5 / Math.sqrt(SAMPLE_SIZE);

  private final Totals totals = new Totals();
  private final Union distinct = new Union(DISTINCT_BITS);
  private final DistinctSample repeats = new DistinctSample();
  private final Map<Kind, KllDoublesSketch> quantiles = new EnumMap<>(Kind.class);
  private final ItemsSketch<String> frequent = new ItemsSketch<>(FREQUENT_SIZE);
  private final VarOptItemsSketch<String> sample = VarOptItemsSketch.newInstance(SAMPLE_SIZE);
  private final SplittableRandom random = new SplittableRandom(1);
  private long values;
  // Each large batch keeps its single values from the frequent ones, which may so lack one each.
  private long thinnedBatches;

  void add(ValueCounts batch) {
    totals.add(batch, this::addPosition);
    boolean thinned = batch.size() >= BATCH;
    thinnedBatches += thinned ? 1 : 0;
    for (int entry = 0; entry < batch.size(); entry++) {
      long count = batch.count(entry);
      values += count;
      distinct.update(batch.hashOf(entry));
      repeats.add(batch.hashOf(entry), count);
      if (count > 1 || !thinned) {
        frequent.update(packed(batch, entry), count);
      }
    }
    addToSample(batch);
  }

  private void addPosition(Kind kind, double position, long times) {
    quantiles(kind).update(position, times);
  }

  private KllDoublesSketch quantiles(Kind kind) {
    return quantiles.computeIfAbsent(kind, any -> KllDoublesSketch.newHeapInstance(QUANTILE_SIZE));
  }

  /** Offers the sample only a few times as many values as it could keep, each weighing more. */
  private void addToSample(ValueCounts batch) {
    double stride = Math.max(1, values / (8.0 * SAMPLE_SIZE));
    for (int entry = 0; entry < batch.size(); entry++) {
      long count = batch.count(entry);
      if (count >= stride || random.nextDouble() * stride < count) {
        sample.update(packed(batch, entry), Math.max(stride, (double) count));
      }
    }
  }

  private static String packed(ValueCounts batch, int entry) {
    return ValueKey.pack(batch.keys(), batch.from(entry), batch.to(entry));
  }

  void merge(Sketches other) {
    totals.merge(other.totals);
    distinct.update(other.distinct.getResult(TgtHllType.HLL_8));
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
    return Math.min(values, Math.round(distinct.getEstimate()));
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
    List<ValueCount> points = new ArrayList<>();
    KllDoublesSketch sketch = quantiles.get(kind);
    if (sketch != null) {
      for (QuantilesDoublesSketchIterator each = sketch.iterator(); each.next(); ) {
        points.add(new ValueCount(each.getQuantile(), each.getWeight()));
      }
    }
    return points;
  }

  void write(ByteSink out) {
    totals.write(out);
    out.putNumber(values).putNumber(thinnedBatches);
    out.putBlock(distinct.getResult(TgtHllType.HLL_4).toCompactByteArray());
    repeats.write(out);
    out.putNumber(quantiles.size());
    quantiles.forEach(
        (kind, sketch) -> out.putBlock(kind.name().getBytes(UTF_8)).putBlock(sketch.toByteArray()));
    out.putBlock(frequent.toByteArray(STRINGS));
    out.putBlock(sample.toByteArray(STRINGS));
  }

  /** Adds what {@link #write} wrote. */
  void merge(ByteSource in) {
    totals.merge(Totals.read(in));
    values += in.number();
    thinnedBatches += in.number();
    distinct.update(HllSketch.heapify(in.block()));
    repeats.merge(in);
    for (int left = in.count(); left > 0; left--) {
      quantiles(Kind.valueOf(new String(in.block(), UTF_8)))
          .merge(KllDoublesSketch.heapify(Memory.wrap(in.block())));
    }
    frequent.merge(ItemsSketch.getInstance(Memory.wrap(in.block()), STRINGS));
    VarOptItemsSketch.heapify(Memory.wrap(in.block()), STRINGS)
        .getSketchSamples()
        .forEach(each -> sample.update(each.getItem(), each.getWeight()));
  }
}
