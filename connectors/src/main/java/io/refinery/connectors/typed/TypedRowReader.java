package io.refinery.connectors.typed;

import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.ShapeCache;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link TypedRowWriter} wrote. */
public final class TypedRowReader implements FieldsReader {
  private final ShapeCache shapes = new ShapeCache();
  private final ByteSink spelling = new ByteSink(256);

  @Override
  public Reading read(byte[] record) {
    ByteSource in = new ByteSource(record);
    try {
      if (in.next() == TypedRowWriter.FORMAT_VERSION) {
        return new TypedFields(record, shape(in.block()), in);
      }
    } catch (RuntimeException damaged) {
      // Such bytes fail in many ways, which all mean the same.
    }
    return new Reading.Unreadable("not a row as this release of Refinery writes them for sinks");
  }

  private Shape shape(byte[] names) {
    spelling.clear();
    return shapes.of(
        spelling.put(names),
        () -> {
          List<?> all = (List<?>) Objects.requireNonNull(ValueCodec.read(new ByteSource(names)));
          return Shape.of(all.stream().map(String.class::cast).toList());
        });
  }

  private static final class TypedFields implements Fields {
    private final byte[] bytes;
    private final Shape shape;
    private final @Nullable Object[] values;
    private final @Nullable String[] spellings;

    TypedFields(byte[] bytes, Shape shape, ByteSource in) {
      this.bytes = bytes;
      this.shape = shape;
      values = new Object[shape.size()];
      spellings = new String[shape.size()];
      for (int field = 0; field < values.length; field++) {
        values[field] = ValueCodec.read(in);
        spellings[field] = (String) ValueCodec.read(in);
      }
    }

    @Override
    public Shape shape() {
      return shape;
    }

    @Override
    public @Nullable Object value(int field) {
      return values[field];
    }

    @Override
    public @Nullable String spelling(int field) {
      return spellings[field];
    }

    @Override
    public byte[] bytes() {
      return bytes;
    }
  }
}
