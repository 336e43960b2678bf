package io.refinery.connectors.file;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.ValueCodec;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows that wait on disk until the last one has shown what the file's columns are. */
public final class SpooledRows implements AutoCloseable {
  private final OutputColumns columns;
  private final ByteSink record = new ByteSink(1024);
  private final Spool spool = new Spool("the rows to be written");

  public SpooledRows(RowSchema rowSchema) {
    columns = new OutputColumns(rowSchema);
  }

  /** The names of the columns so far. */
  public List<String> names() {
    return columns.names();
  }

  /** Keeps the row, or says why no file can hold it. */
  public @Nullable Failure add(Row row) {
    int[] positions = columns.positionsIn(row.shape());
    if (positions == null) {
      return OutputColumns.NO_PLACE;
    }
    record.clear();
    for (int position : positions) {
      Object value = position == Shape.ABSENT ? null : row.get(position);
      if (!isWellFormed(value)) {
        return OutputColumns.halfCharacterIn(row.shape().name(position));
      }
      ValueCodec.write(value, record);
    }
    spool.add(record);
    return null;
  }

  /** For each column so far, its position in a row that was kept, or {@link Shape#ABSENT}. */
  public int[] positionsIn(Row row) {
    return Objects.requireNonNull(columns.positionsIn(row.shape()));
  }

  /** Gives each row's values, one for every column, with null for what it lacked. */
  public void release(Consumer<List<@Nullable Object>> rows) {
    int width = names().size();
    for (Iterator<byte[]> records = spool.records(); records.hasNext(); ) {
      ByteSource in = new ByteSource(records.next());
      List<@Nullable Object> values = new ArrayList<>(width);
      while (values.size() < width) {
        values.add(in.hasMore() ? ValueCodec.read(in) : null);
      }
      rows.accept(values);
    }
  }

  private static boolean isWellFormed(@Nullable Object value) {
    if (value instanceof String text) {
      return Text.isWellFormed(text);
    } else if (value instanceof List<?> list) {
      return list.stream().allMatch(SpooledRows::isWellFormed);
    }
    return !(value instanceof Map<?, ?> object)
        || object.entrySet().stream()
            .allMatch(member -> isWellFormed(member.getKey()) && isWellFormed(member.getValue()));
  }

  @Override
  public void close() {
    spool.close();
  }
}
