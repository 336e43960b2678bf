package io.refinery.connectors.typed;

import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ValueCodec;

/**
 * Writes a row so that it needs no schema to be read, and keeps its types and spellings: a version,
 * the names, then each value with its spelling. One writer serves one thread.
 */
public final class TypedRowWriter {
  static final int FORMAT_VERSION = 1;

  private final PerShape<byte[]> names = new PerShape<>(TypedRowWriter::namesOf);

  public void write(Row row, ByteSink out) {
    out.put(FORMAT_VERSION).putBlock(names.of(row.shape()));
    for (int position = 0; position < row.shape().size(); position++) {
      ValueCodec.write(row.get(position), out);
      ValueCodec.write(row.spelling(position), out);
    }
  }

  private static byte[] namesOf(Shape shape) {
    ByteSink out = new ByteSink(256);
    ValueCodec.write(shape.names(), out);
    return out.toArray();
  }
}
