package io.refinery.connectors.table;

import io.refinery.contracts.Limits;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The changes to one table of a run, which wait for the end of its input, on disk if need be. */
public final class HeldChanges implements Iterable<RowChange>, AutoCloseable {
  private static final byte[] IN_ORDER = new byte[0];
  private static final byte PUT = 0;
  private static final byte DELETE = 1;
  private static final byte TRUNCATE = 2;

  private final Workspace workspace;
  private final Sorter held;

  public HeldChanges(Workspace workspace) {
    this.workspace = workspace;
    held = workspace.sorter();
  }

  /** Copies of a text share its memory until the row is held, so this is asked before that. */
  public static @Nullable Failure tooLarge(Row row, TableTarget target) {
    long length = 0;
    for (int position = 0; position < row.shape().size(); position++) {
      if (row.untouchedField(position) == Shape.ABSENT
          && row.get(position) instanceof String text) {
        length += text.length();
      }
    }
    return length <= Limits.TABLE_ROW_BYTES
        ? null
        : new Failure(
            "table %s: the row is larger than the limit of %d MiB"
                .formatted(target.table(), Limits.TABLE_ROW_BYTES >> 20));
  }

  /** Change events keep the order of their records, even if a step held some of them back. */
  public void add(RowChange change) {
    Row row = change.row();
    byte kind = change.empties() ? TRUNCATE : change.deletes() ? DELETE : PUT;
    byte[] parked = workspace.park(row);
    held.add(
        row.fields() instanceof ChangeEvent ? OrderKey.of(row.origin().row()) : IN_ORDER,
        new ByteSink(parked.length + 1).put(kind).put(parked).toArray());
  }

  @Override
  public Pass iterator() {
    return new Pass();
  }

  @Override
  public void close() {
    held.close();
  }

  /** One pass through the changes. */
  public final class Pass implements Iterator<RowChange> {
    private final Cursor cursor = held.read();
    private int size;

    @Override
    public boolean hasNext() {
      return cursor.hasEntry();
    }

    @Override
    public RowChange next() {
      byte[] entry = cursor.value();
      cursor.advance();
      size = entry.length;
      Row row = workspace.restore(Arrays.copyOfRange(entry, 1, entry.length));
      return new RowChange(row, entry[0] != PUT, entry[0] == TRUNCATE);
    }

    /** The bytes of the last change. */
    int size() {
      return size;
    }
  }
}
