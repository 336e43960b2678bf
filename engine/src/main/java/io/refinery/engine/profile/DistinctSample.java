package io.refinery.engine.profile;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.stream.Stream;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.tuple.arrayofdoubles.ArrayOfDoublesSetOperationBuilder;
import org.apache.datasketches.tuple.arrayofdoubles.ArrayOfDoublesSketch;
import org.apache.datasketches.tuple.arrayofdoubles.ArrayOfDoublesSketches;
import org.apache.datasketches.tuple.arrayofdoubles.ArrayOfDoublesUnion;
import org.apache.datasketches.tuple.arrayofdoubles.ArrayOfDoublesUpdatableSketch;
import org.apache.datasketches.tuple.arrayofdoubles.ArrayOfDoublesUpdatableSketchBuilder;
import org.jspecify.annotations.Nullable;

/** Exact counts of a fair sample of the different values, which tell how many occur only once. */
final class DistinctSample {
  private static final int SIZE = 2_048;

  static final double ERROR = Sketches.CONFIDENCE * 0.5 / Math.sqrt(SIZE);

  private final ArrayOfDoublesUpdatableSketch added =
      new ArrayOfDoublesUpdatableSketchBuilder().setNominalEntries(SIZE).build();
  private final double[] times = new double[1];
  private @Nullable ArrayOfDoublesSketch merged;

  /** A value whose library hash, halved, is past this is not in the sample, and needs no adding. */
  long threshold() {
    return (long) (Math.nextUp(Math.nextUp(added.getTheta())) * Long.MAX_VALUE);
  }

  void add(long hash, long count) {
    times[0] = (double) count;
    added.update(hash, times);
  }

  void merge(DistinctSample other) {
    merged = union(merged, other.all());
  }

  void merge(ByteSource in) {
    merged = union(merged, ArrayOfDoublesSketches.heapifySketch(Memory.wrap(in.block())));
  }

  void write(ByteSink out) {
    out.putBlock(all().toByteArray());
  }

  /** The share of the different values that occur once. */
  double singleShare() {
    double[][] counts = all().getValues();
    return (double) Stream.of(counts).filter(count -> count[0] == 1).count() / counts.length;
  }

  private ArrayOfDoublesSketch all() {
    return union(merged, added);
  }

  private static ArrayOfDoublesSketch union(
      @Nullable ArrayOfDoublesSketch a, ArrayOfDoublesSketch b) {
    ArrayOfDoublesUnion union =
        new ArrayOfDoublesSetOperationBuilder().setNominalEntries(SIZE).buildUnion();
    union.union(a);
    union.union(b);
    return union.getResult();
  }
}
