package io.refinery.engine.row;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;

/** Turns the rows of one bounded source into bytes and back. One parking serves one thread. */
public final class RowParking {
  private final FieldsReader reader;
  private final RowCodec codec = new RowCodec();
  private final ByteSink out = new ByteSink(512);

  public RowParking(FieldsReader reader) {
    this.reader = reader;
  }

  public byte[] park(Row row) {
    Fields fields = row.fields();
    out.clear();
    out.putNumber(row.origin().row()).put(row.origin().isRecord() ? 1 : 0);
    out.put(fields == null ? 0 : 1);
    if (fields != null) {
      out.putBlock(fields.bytes());
    }
    codec.writeChanges(row, out);
    return out.toArray();
  }

  public Row restore(byte[] parked) {
    ByteSource in = new ByteSource(parked);
    long number = in.number();
    Origin origin = in.next() == 1 ? new Origin.Numbered(number) : new Origin.Made(number);
    Fields fields = in.next() == 1 ? (Fields) reader.read(in.block()) : null;
    return codec.read(in, fields, origin);
  }
}
