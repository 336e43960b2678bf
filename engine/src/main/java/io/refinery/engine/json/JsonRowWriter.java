package io.refinery.engine.json;

import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Json;

/** Writes a row as one line of JSON. What no step touched is copied from JSON input as bytes. */
public final class JsonRowWriter {
  private final PerShape<byte[][]> prefixes = new PerShape<>(JsonRowWriter::prefixes);

  public void write(Row row, ByteSink out) {
    byte[][] before = prefixes.of(row.shape());
    JsonFields input = row.fields() instanceof JsonFields json ? json : null;
    out.put('{');
    for (int position = 0; position < before.length; position++) {
      out.put(before[position]);
      int field = row.untouchedField(position);
      if (input != null && field != Shape.ABSENT) {
        int last = field;
        while (position + 1 < before.length
            && row.untouchedField(position + 1) == last + 1
            && input.followsAs(
                last + 1, row.shape().name(position + 1), before[position + 1].length)) {
          position++;
          last++;
        }
        input.copy(field, last, out);
      } else {
        Json.writeCell(row.cell(position), out);
      }
    }
    out.put('}');
  }

  private static byte[][] prefixes(Shape shape) {
    byte[][] prefixes = new byte[shape.size()][];
    for (int position = 0; position < prefixes.length; position++) {
      ByteSink prefix = new ByteSink(32);
      Json.write(shape.name(position), position == 0 ? prefix : prefix.put(','));
      prefixes[position] = prefix.put(':').toArray();
    }
    return prefixes;
  }
}
