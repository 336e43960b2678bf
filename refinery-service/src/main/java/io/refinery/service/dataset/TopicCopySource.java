package io.refinery.service.dataset;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.ShapeCache;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.ValueCodec;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a {@link TopicCopy}. A record that could not be read stands as its place in the topic. */
record TopicCopySource(TopicCopy copy) implements RowSource {
  private record Decoded(Shape shape, List<@Nullable Object> values, Bytes stored)
      implements Fields {
    @Override
    public @Nullable Object value(int field) {
      return values.get(field);
    }

    @Override
    public byte[] bytes() {
      return stored.array();
    }
  }

  @Override
  public RowSchema rowSchema() {
    boolean known = !copy.columns().isEmpty() && copy.columns().size() <= Limits.COLUMNS;
    return known ? new RowSchema(copy.columns(), RowSchema.Extent.COMPLETE) : RowSchema.UNKNOWN;
  }

  @Override
  public List<TypedColumn> columns() {
    return List.of();
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public FieldsReader reader() {
    ShapeCache shapes = new ShapeCache();
    ByteSink names = new ByteSink(256);
    return bytes -> {
      Object stored = ValueCodec.read(new ByteSource(bytes));
      if (!(stored instanceof Map<?, ?> row)) {
        return new Reading.Unreadable(faultPart(bytes, 0));
      }
      names.clear();
      row.keySet().forEach(name -> ValueCodec.write(name, names));
      Shape shape =
          shapes.of(names, () -> Shape.of(row.keySet().stream().map(String::valueOf).toList()));
      return new Decoded(shape, new ArrayList<>(row.values()), new Bytes(bytes));
    };
  }

  private static String faultPart(byte[] entry, int which) {
    return String.valueOf(
        ((List<?>) Objects.requireNonNull(ValueCodec.read(new ByteSource(entry)))).get(which));
  }

  @Override
  public RowCursor open() {
    try {
      return new Cursor(
          new DataInputStream(
              new BufferedInputStream(Files.newInputStream(Path.of(copy.file())), 1 << 16)),
          reader());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static final class Cursor implements RowCursor {
    private final DataInputStream in;
    private final FieldsReader reader;
    private byte[] entry = new byte[1];

    Cursor(DataInputStream in, FieldsReader reader) {
      this.in = in;
      this.reader = reader;
    }

    @Override
    public @Nullable Reading next() {
      try {
        entry = entry.length == 0 ? entry : in.readNBytes(in.readInt());
        return entry.length == 0 ? null : reader.read(entry);
      } catch (IOException e) {
        throw failure(e);
      }
    }

    @Override
    public String text() {
      return faultPart(entry, 1);
    }

    @Override
    public void close() {
      try {
        in.close();
      } catch (IOException e) {
        throw failure(e);
      }
    }
  }

  private static DataFailure failure(IOException cause) {
    return new DataFailure("the copy of the topic could not be read", cause);
  }

  @Override
  public String asItCame(Fields record) {
    return Json.write(new Row(record, new Origin.Numbered(0)).toObject());
  }

  @Override
  public void close() {}
}
