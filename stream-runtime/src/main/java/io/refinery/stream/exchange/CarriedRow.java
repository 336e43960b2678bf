package io.refinery.stream.exchange;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowCodec;
import io.refinery.engine.value.ByteSink;
import org.jspecify.annotations.Nullable;

/** A row on its way to an operator. It is encoded only if it has to leave the heap. */
public final class CarriedRow {
  static final CarriedRow NONE = new CarriedRow(new byte[0]);

  private final @Nullable Row row;
  private final @Nullable RowCodec codec;
  private byte @Nullable [] changes;

  /** Takes over the row, which nobody may change afterwards. */
  public CarriedRow(Row row, RowCodec codec) {
    this.row = row;
    this.codec = codec;
  }

  CarriedRow(byte[] changes) {
    row = null;
    codec = null;
    this.changes = changes;
  }

  /** Null for one that has come through the shuffle or the store. */
  public @Nullable Row row() {
    return row;
  }

  /** What {@link RowCodec} needs, beside the source record, to make the row again. */
  public byte[] changes() {
    if (changes == null) {
      ByteSink out = new ByteSink(128);
      requireNonNull(codec).writeChanges(requireNonNull(row), out);
      changes = out.toArray();
    }
    return changes;
  }

  /** Whether the changes take no more than this. */
  boolean isWithin(long bytes) {
    return (row != null && requireNonNull(codec).mostBytes(row) <= bytes)
        || changes().length <= bytes;
  }

  boolean isNone() {
    return changes != null && changes.length == 0;
  }
}
