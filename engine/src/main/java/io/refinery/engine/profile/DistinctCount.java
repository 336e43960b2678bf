package io.refinery.engine.profile;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;
import org.apache.datasketches.thetacommon.ThetaUtil;
import org.jspecify.annotations.Nullable;

/**
 * A HyperLogLog sketch. Values raise registers of our own, which takes no branch and no object, and
 * the library gets those in its documented binary form to merge, estimate and store.
 */
final class DistinctCount {
  private static final int BITS = 16;
  private static final int REGISTERS = 1 << BITS;
  private static final int HIGHEST = 63;
  private static final long SEEDED = ThetaUtil.DEFAULT_UPDATE_SEED ^ Long.BYTES;

  /** Preamble's length, version, family, bits, unused, "out of order", least value, "HLL_8". */
  private static final byte[] PREAMBLE = {10, 1, 7, BITS, 0, 16, 0, 10};

  static final double ERROR = Sketches.CONFIDENCE * 1.04 / Math.sqrt(REGISTERS);

  private final Union merged = new Union(BITS);
  private byte @Nullable [] added;

  /**
   * Adds values by their hashes, which the library would hash again. It gives the first half of
   * what comes of that, as the library's other sketches use the same.
   */
  long[] add(long[] hashes) {
    byte[] registers = added == null ? new byte[REGISTERS] : added;
    added = registers;
    long[] firstHalves = new long[hashes.length];
    for (int i = 0; i < hashes.length; i++) {
      // MurmurHash3's 128 bits, of one word.
      long word = Long.rotateLeft(hashes[i] * 0x87C37B91114253D5L, 31) * 0x4CF5AD432745937FL;
      long sum = (word ^ SEEDED) + SEEDED;
      long second = avalanche(sum + SEEDED);
      long first = avalanche(sum) + second;
      firstHalves[i] = first;

      int register = (int) first & (REGISTERS - 1);
      int rise = Long.numberOfLeadingZeros((first + second) | 2) + 1 - registers[register];
      registers[register] += (byte) (rise & ~(rise >> 31));
    }
    return firstHalves;
  }

  private static long avalanche(long word) {
    long bits = (word ^ (word >>> 33)) * 0xFF51AFD7ED558CCDL;
    bits = (bits ^ (bits >>> 33)) * 0xC4CEB9FE1A85EC53L;
    return bits ^ (bits >>> 33);
  }

  void merge(DistinctCount other) {
    merged.update(other.all().getResult(TgtHllType.HLL_8));
  }

  void merge(ByteSource in) {
    merged.update(HllSketch.heapify(in.block()));
  }

  void write(ByteSink out) {
    out.putBlock(all().getResult(TgtHllType.HLL_4).toCompactByteArray());
  }

  double estimate() {
    return all().getEstimate();
  }

  private Union all() {
    if (added != null) {
      merged.update(HllSketch.heapify(image(added)));
      added = null;
    }
    return merged;
  }

  private static byte[] image(byte[] registers) {
    int[] having = new int[HIGHEST + 1];
    for (byte value : registers) {
      having[value]++;
    }
    // The sums of 2 to the power of minus each register, of the values below 32 and of the others.
    double[] sums = new double[2];
    for (int value = 0; value <= HIGHEST; value++) {
      sums[value / 32] += Math.scalb((double) having[value], -value);
    }
    return ByteBuffer.allocate(PREAMBLE[0] * Integer.BYTES + REGISTERS)
        .order(ByteOrder.nativeOrder())
        .put(PREAMBLE)
        .putDouble(0)
        .putDouble(sums[0])
        .putDouble(sums[1])
        .putInt(having[0])
        .putInt(0)
        .put(registers)
        .array();
  }
}
