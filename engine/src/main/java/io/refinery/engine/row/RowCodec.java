package io.refinery.engine.row;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.CellCodec;
import io.refinery.engine.value.ValueCodec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parks a half-refined row, in a shuffle topic or a spill file, as its changes to its input. The
 * caller keeps the input ({@link Fields#bytes}) and the origin beside them, so that untouched
 * values keep their spelling and a later reject has its record. One codec serves one thread.
 */
public final class RowCodec {
  private static final int FORMAT_VERSION = 1;
  private static final byte[] SHAPE_OF_INPUT = new byte[0];
  private static final long MOST_BYTES_OF_PLACE = 10;

  // The positions of copied fields count down from here, those of values up from 0.
  private static final int FIRST_COPY = -2;

  /** A redaction goes among the constants, under a name that none of them can have. */
  private static final String REDACTION = "";

  private final PerShape<byte[]> encodedShapes = new PerShape<>(RowCodec::encode);
  private final ShapeCache decodedShapes = new ShapeCache();
  private final ByteSink shapeSpelling = new ByteSink(256);

  public void writeChanges(Row row, ByteSink out) {
    Fields fields = row.fields();
    boolean asInput = fields != null && fields.shape() == row.shape();
    out.put(FORMAT_VERSION).putBlock(asInput ? SHAPE_OF_INPUT : encodedShapes.of(row.shape()));
    ValueCodec.write(constantsOf(row.origin()), out);
    for (int position = 0; position < row.shape().size(); position++) {
      int field = row.untouchedField(position);
      if (field == Shape.ABSENT) {
        CellCodec.write(row.cell(position), out.putNumber(position));
      } else if (field != row.shape().cell(position)) {
        out.putNumber(FIRST_COPY - position).putNumber(field);
      }
    }
    out.putNumber(Shape.ABSENT);
  }

  /** No fewer than {@link #writeChanges} would take, and much quicker to tell. */
  public long mostBytes(Row row) {
    Map<String, @Nullable Object> constants = constantsOf(row.origin());
    long bytes =
        encodedShapes.of(row.shape()).length + MOST_BYTES_OF_PLACE * (row.shape().size() + 2);
    bytes += constants.isEmpty() ? 0 : ValueCodec.mostBytes(constants);
    for (int position = 0; position < row.shape().size(); position++) {
      if (row.untouchedField(position) == Shape.ABSENT) {
        bytes += ValueCodec.mostBytes(row.cell(position));
      }
    }
    return bytes;
  }

  /** The row again, given the same input, which is null for a row that had none. */
  public Row read(ByteSource changes, @Nullable Fields input, Origin origin) {
    int version = changes.next();
    if (version != FORMAT_VERSION) {
      throw new IllegalArgumentException("a newer release wrote this row, in format " + version);
    }
    Shape shape = shape(changes.block(), input);
    Row row = new Row(input, shape, withConstants(origin, ValueCodec.readObject(changes)));
    for (int position = changes.count(); position != Shape.ABSENT; position = changes.count()) {
      if (position <= FIRST_COPY) {
        row.setField(FIRST_COPY - position, changes.count());
      } else {
        row.set(position, CellCodec.read(changes));
      }
    }
    return row;
  }

  /**
   * What writing a row and reading it with this origin would give, for one that is still at hand.
   */
  public static Row copy(Row row, Origin origin) {
    Map<String, @Nullable Object> constants = row.origin().constants();
    Origin informed = constants.isEmpty() ? origin : new Origin.Informed(origin, constants);
    return row.copy(row.origin().redaction().over(informed));
  }

  private static Map<String, @Nullable Object> constantsOf(Origin origin) {
    if (origin.redaction().isEmpty()) {
      return origin.constants();
    }
    Map<String, @Nullable Object> all = new LinkedHashMap<>(origin.constants());
    all.put(REDACTION, origin.redaction().toValue());
    return all;
  }

  private static Origin withConstants(Origin origin, Map<String, @Nullable Object> constants) {
    if (!(constants.get(REDACTION) instanceof List<?> redaction)) {
      return origin.with(constants);
    }
    Map<String, @Nullable Object> others = new LinkedHashMap<>(constants);
    others.remove(REDACTION);
    return Redaction.ofValue(redaction).over(origin.with(others));
  }

  private Shape shape(byte[] encoded, @Nullable Fields input) {
    if (encoded.length == 0 && input != null) {
      return input.shape();
    }
    shapeSpelling.clear();
    return decodedShapes.of(shapeSpelling.put(encoded), () -> decode(new ByteSource(encoded)));
  }

  private static byte[] encode(Shape shape) {
    ByteSink out = new ByteSink(256).putNumber(shape.size());
    for (int position = 0; position < shape.size(); position++) {
      ValueCodec.write(shape.name(position), out);
      out.putNumber(shape.cell(position));
    }
    return out.putNumber(shape.width()).toArray();
  }

  private static Shape decode(ByteSource in) {
    String[] names = new String[in.count()];
    int[] cells = new int[names.length];
    for (int position = 0; position < names.length; position++) {
      names[position] = ValueCodec.readText(in);
      cells[position] = in.count();
    }
    return new Shape(names, cells, in.count());
  }
}
