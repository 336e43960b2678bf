package io.refinery.service.dataset;

import io.refinery.engine.row.Fields;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.ShapeCache;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Rows as a dataset stores them: the format's version, then each row after its length. A row says
 * which of the dataset's columns it has, then gives each one's value and spelling.
 */
final class PartFile {
  private static final int FORMAT = 1;
  private static final int END = -1;

  private PartFile() {}

  static final class Writer implements AutoCloseable {
    private final DataOutputStream out;
    private final ByteSink columns = new ByteSink(256);
    private final ByteSink cells = new ByteSink(1024);

    Writer(Path file) throws IOException {
      out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 16));
      out.write(FORMAT);
    }

    void cell(int column, @Nullable Object value, @Nullable String spelling) {
      columns.putNumber(column);
      ValueCodec.write(value, cells);
      ValueCodec.write(spelling, cells);
    }

    /** Ends a row, saying whether it came from a format that has only text. */
    void endRow(boolean isText) throws IOException {
      ByteSink start =
          new ByteSink(columns.size() + 8).put(isText ? 1 : 0).putBlock(columns.toArray());
      out.writeInt(start.size() + cells.size());
      out.write(start.array(), 0, start.size());
      out.write(cells.array(), 0, cells.size());
      columns.clear();
      cells.clear();
    }

    @Override
    public void close() throws IOException {
      try (out) {
        out.writeInt(END);
      }
    }
  }

  /** The rows of one file, each as its bytes. */
  static final class Records implements AutoCloseable {
    private final DataInputStream in;

    Records(Path file) throws IOException {
      in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16));
      if (in.read() != FORMAT) {
        in.close();
        throw new IOException("its rows are in a format that this release does not know");
      }
    }

    /** Null at the end, after which it is not to be asked again. */
    byte @Nullable [] next() throws IOException {
      int length = in.readInt();
      if (length == END) {
        return null;
      }
      byte[] bytes = new byte[length];
      in.readFully(bytes);
      return bytes;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }

  /** Turns the bytes of rows into fields, for one thread. */
  static Function<byte[], Fields> reader(RowSchema rowSchema) {
    ShapeCache shapes = new ShapeCache();
    ByteSink key = new ByteSink(256);
    return bytes -> {
      ByteSource row = new ByteSource(bytes);
      boolean isText = row.next() == 1;
      byte[] columns = row.block();
      key.clear();
      Shape shape = shapes.of(key.put(columns), () -> shape(new ByteSource(columns), rowSchema));
      return new StoredRow(bytes, shape, isText, row);
    };
  }

  static void read(Path file, RowSchema rowSchema, Consumer<Fields> action) throws IOException {
    Function<byte[], Fields> reader = reader(rowSchema);
    try (Records records = new Records(file)) {
      for (byte[] record = records.next(); record != null; record = records.next()) {
        action.accept(reader.apply(record));
      }
    }
  }

  /** Whether the first row came from a format that has only text. */
  static boolean startsWithText(Path file) throws IOException {
    try (var in = new DataInputStream(Files.newInputStream(file))) {
      return in.read() == FORMAT && in.readInt() != END && in.read() == 1;
    }
  }

  private static Shape shape(ByteSource columns, RowSchema rowSchema) {
    List<String> names = new ArrayList<>();
    while (columns.hasMore()) {
      names.add(rowSchema.shape().name(columns.count()));
    }
    return Shape.of(names);
  }

  private static final class StoredRow implements Fields {
    private final byte[] bytes;
    private final Shape shape;
    private final boolean isText;
    private final @Nullable Object[] valuesAndSpellings;

    StoredRow(byte[] bytes, Shape shape, boolean isText, ByteSource cells) {
      this.bytes = bytes;
      this.shape = shape;
      this.isText = isText;
      valuesAndSpellings = new Object[2 * shape.size()];
      for (int i = 0; i < valuesAndSpellings.length; i++) {
        valuesAndSpellings[i] = ValueCodec.read(cells);
      }
    }

    @Override
    public Shape shape() {
      return shape;
    }

    @Override
    public @Nullable Object value(int field) {
      return valuesAndSpellings[2 * field];
    }

    @Override
    public @Nullable String spelling(int field) {
      return (String) valuesAndSpellings[2 * field + 1];
    }

    @Override
    public boolean isText() {
      return isText;
    }

    @Override
    public byte[] bytes() {
      return bytes;
    }
  }
}
