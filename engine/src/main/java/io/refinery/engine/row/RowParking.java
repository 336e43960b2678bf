package io.refinery.engine.row;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.List;
import java.util.function.BiFunction;

/** Turns the rows of a bounded run into bytes and back. One parking serves one thread. */
public final class RowParking {
  private final List<FieldsReader> readers;
  private final BiFunction<Integer, Long, Origin> origins;
  private final RowCodec codec = new RowCodec();
  private final ByteSink out = new ByteSink(512);

  public RowParking(FieldsReader reader) {
    this(List.of(reader), Origin.Numbered::new);
  }

  /** With the reader of each of the flow's sources, and a record's origin by source and number. */
  public RowParking(List<FieldsReader> readers, BiFunction<Integer, Long, Origin> origins) {
    this.origins = origins;
    this.readers = readers;
  }

  public byte[] park(Row row) {
    Fields fields = row.fields();
    out.clear();
    out.putNumber(row.origin().row()).put(row.origin().isRecord() ? 1 : 0);
    out.putNumber(row.origin().source()).put(fields == null ? 0 : 1);
    if (fields != null) {
      out.putBlock(fields.bytes());
    }
    codec.writeChanges(row, out);
    return out.toArray();
  }

  public Row restore(byte[] parked) {
    ByteSource in = new ByteSource(parked);
    long number = in.number();
    boolean isRecord = in.next() == 1;
    int source = in.count();
    Origin origin = isRecord ? origins.apply(source, number) : new Origin.Made(number);
    Fields fields = in.next() == 1 ? (Fields) readers.get(source).read(in.block()) : null;
    return codec.read(in, fields, origin);
  }
}
