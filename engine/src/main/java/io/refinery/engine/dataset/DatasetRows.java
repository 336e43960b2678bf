package io.refinery.engine.dataset;

import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A dataset's rows by their number, from 0, each with a value for every column of its schema. */
public final class DatasetRows {
  private final BlockStore shelf;
  private final LongBuffer addresses;
  private final Shape shape;

  DatasetRows(RowSchema rowSchema, Dataset.Rows rows, Pages pages) {
    List<Slot> slots = rowSchema.names().stream().map(Slot::new).toList();
    shape = rowSchema.shape();
    shelf = new BlockStore(pages);
    ByteSink block = new ByteSink(256);
    rows.forEach(
        row -> {
          block.clear();
          slots.forEach(slot -> ValueCodec.write(slot.get(row), block));
          shelf.add(block);
        });
    addresses = pages.allocate(shelf.count() * Long.BYTES).asLongBuffer();
    shelf.forEach(addresses::put);
  }

  public int count() {
    return shelf.count();
  }

  public List<@Nullable Object> values(int row) {
    ByteSource block = shelf.read(addresses.get(row));
    List<@Nullable Object> values = new ArrayList<>(shape.size());
    while (block.hasMore()) {
      values.add(ValueCodec.read(block));
    }
    return values;
  }

  /** Takes a column, or what a path leads to, from a row's {@link #values}. */
  public Function<List<@Nullable Object>, @Nullable Object> reader(String name) {
    int position = shape.find(name);
    if (position != Shape.ABSENT) {
      return values -> values.get(position);
    }
    Slot path = new Slot(name);
    return values -> path.get(Row.of(shape, values, new Origin.Made(1)));
  }
}
