package io.refinery.engine.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.value.ByteSink;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Stored accumulators carry labels, so that each outlasts an edit of the others. */
final class FigureLabels {
  /** Stands where state without labels has a count or a length. */
  static final int LABELLED = -1;

  private FigureLabels() {}

  /** Always negative, and so never the position that stood in its place in release 0.1. */
  static long of(String figure) {
    Checksum sum = new CRC32C();
    sum.update(figure.getBytes(UTF_8));
    return (int) sum.getValue() | Integer.MIN_VALUE;
  }

  static byte[] bytesOf(Accumulator accumulator) {
    ByteSink out = new ByteSink(32);
    accumulator.write(out);
    return out.toArray();
  }
}
