package io.refinery.engine.json;

import io.refinery.contracts.Limits;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.JsonScanner;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes a row as one line of JSON. What no step touched is copied from JSON input as bytes. */
public final class JsonRowWriter {
  private final PerShape<byte[][]> prefixes = new PerShape<>(JsonRowWriter::prefixes);

  private final PerShape<Optional<Shape>> asRead = new PerShape<>(JsonRowWriter::asRead);

  /**
   * Writes a row to an empty sink, and gives what a {@link JsonRowReader} would make of that. Null
   * if only a reader can tell whether it is within the limits.
   */
  public @Nullable Fields writeFields(Row row, ByteSink out) {
    byte[][] before = prefixes.of(row.shape());
    JsonFields input = row.fields() instanceof JsonFields json ? json : null;
    int[] members = new int[before.length * JsonScanner.OFFSETS];
    boolean isPlain = true;
    out.put('{');
    for (int position = 0, at = 0; position < before.length; position++) {
      members[at++] = out.size() + Math.min(position, 1);
      int start = out.put(before[position]).size();
      int field = row.untouchedField(position);
      if (input != null && field != Shape.ABSENT) {
        input.copy(field, field, out);
      } else {
        Object cell = row.cell(position);
        Json.writeCell(cell, out);
        isPlain &= !(cell instanceof Double) && isPlain(out.array()[start], out.size() - start);
      }
      members[at++] = start - 1;
      members[at++] = start;
      members[at++] = out.size();
    }
    out.put('}');
    Shape shape = isPlain ? asRead.of(row.shape()).orElse(null) : null;
    return shape == null ? null : new JsonFields(out.toArray(), members, shape, false, true);
  }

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

  private static boolean isPlain(byte first, int length) {
    return first == '"' || (first != '{' && first != '[' && length <= Limits.NUMBER_LENGTH);
  }

  private static Optional<Shape> asRead(Shape shape) {
    List<String> names = shape.names();
    return names.size() <= Limits.COLUMNS && new HashSet<>(names).size() == names.size()
        ? Optional.of(Shape.of(names))
        : Optional.empty();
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
