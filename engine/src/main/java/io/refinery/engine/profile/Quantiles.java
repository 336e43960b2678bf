package io.refinery.engine.profile;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.apache.datasketches.kll.KllSketch;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.quantilescommon.QuantilesDoublesSketchIterator;

/**
 * A KLL sketch that takes positions by the block. KLL sorts a few items at a time and passes every
 * other one up a level. Here a whole block is sorted and every eighth goes straight to the fourth
 * level, which is several times quicker and moves no rank by more than 8 in 4,096.
 */
final class Quantiles {
  private static final int SIZE = 800;
  private static final int BLOCK = 4_096;
  private static final int LEVEL = 3;
  private static final int STEP = 1 << LEVEL;

  /** The library takes a heavier position in one step, which costs as much as so many copies. */
  private static final int MOST_COPIES = 512;

  /** A sketch of size 2,700 with four levels has room for 2,700 + 1,800 + 1,200 + 800 items. */
  private static final short IMAGE_SIZE = 2_700;

  private static final int IMAGE_ROOM = 6_500;

  /** The preamble's length, version, family and flags. */
  private static final byte[] PREAMBLE = {5, 1, 15, 0};

  static final double RANK_ERROR = KllSketch.getNormalizedRankError(SIZE, false);
  static final double BIN_ERROR = KllSketch.getNormalizedRankError(SIZE, true);

  private final KllDoublesSketch sketch = KllDoublesSketch.newHeapInstance(SIZE);
  private double[] block = new double[0];
  private int filled;

  /** Adds the first so many positions, each as often as its weight says. */
  void add(double[] positions, double[] weights, int size) {
    if (block.length == 0) {
      block = new double[BLOCK];
    }
    for (int i = 0; i < size; i++) {
      add(positions[i], (long) weights[i]);
    }
  }

  private void add(double position, long times) {
    if (times > MOST_COPIES) {
      sketch.update(position, times);
      return;
    }
    for (int left = (int) times; left > 0; left--) {
      block[filled++] = position;
      if (filled == BLOCK) {
        addBlock();
      }
    }
  }

  private void addBlock() {
    RadixSort.sort(block);
    sketch.merge(KllDoublesSketch.heapify(Memory.wrap(image(block))));
    filled = 0;
  }

  /** The library's documented binary form, as it has no other way to put items on a level. */
  private static byte[] image(double[] sorted) {
    int items = BLOCK / STEP;
    ByteBuffer image =
        ByteBuffer.allocate((PREAMBLE[0] + LEVEL + 1) * Integer.BYTES + (items + 2) * Double.BYTES)
            .order(ByteOrder.nativeOrder())
            .put(PREAMBLE)
            .putShort(IMAGE_SIZE)
            .put(new byte[] {8, 0})
            .putLong(BLOCK)
            .putShort(IMAGE_SIZE)
            .put(new byte[] {LEVEL + 1, 0});
    for (int level = 0; level <= LEVEL; level++) {
      image.putInt(IMAGE_ROOM - items);
    }
    image.putDouble(sorted[0]).putDouble(sorted[BLOCK - 1]);
    for (int at = ThreadLocalRandom.current().nextInt(STEP); at < BLOCK; at += STEP) {
      image.putDouble(sorted[at]);
    }
    return image.array();
  }

  void merge(Quantiles other) {
    sketch.merge(other.all());
  }

  void merge(ByteSource in) {
    sketch.merge(KllDoublesSketch.heapify(Memory.wrap(in.block())));
  }

  void write(ByteSink out) {
    out.putBlock(all().toByteArray());
  }

  /** Positions that stand for all that were added. */
  List<ValueCount> points() {
    List<ValueCount> points = new ArrayList<>();
    for (QuantilesDoublesSketchIterator each = all().iterator(); each.next(); ) {
      points.add(new ValueCount(each.getQuantile(), each.getWeight()));
    }
    return points;
  }

  private KllDoublesSketch all() {
    sketch.update(block, 0, filled);
    filled = 0;
    return sketch;
  }
}
