package io.refinery.connectors;

import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Failure;
import io.refinery.engine.workspace.Workspace;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Takes rows in any format, all or nothing: closing it before {@link #commit} undoes it. */
public interface RowSink extends AutoCloseable {
  /** Writes the row, or says why this target cannot hold it. */
  @Nullable Failure write(Row row);

  /** The same, for a target that takes more than the row: a topic's key, headers and timestamp. */
  default @Nullable Failure write(Row row, Delivery delivery) {
    return write(row);
  }

  /** Rows that another thread gets ready, to be written in one go. */
  interface Portion {
    /** As {@link RowSink#write}. */
    @Nullable Failure write(Row row);

    /** What writes a live row of this batch, given its index. Null if it takes only rows. */
    default @Nullable IntConsumer writerOf(RowBatch batch) {
      return null;
    }

    /** How many bytes it holds. */
    int size();

    /** Puts its rows after all those before, and goes on empty. One thread calls it at a time. */
    void append();
  }

  /** A new portion, or null if this sink cannot tell a row's bytes without those before it. */
  default @Nullable Portion portion() {
    return null;
  }

  /** Removes the rows that have these keys. Only a table is ever asked to. */
  default void delete(Row keys) {}

  /** Removes all rows, for this event. Only a table is ever asked to. */
  default void truncate(Row event) {}

  /** Comes before the first row, with room for rows that the sink holds back. */
  default void start(Workspace workspace) {}

  /** Comes after the last row. Writes those held back, and hands over any that are refused. */
  default void flush(BiConsumer<Row, Reject> rejects) {}

  /** Whether a commit would do away with rows that the target has now. Asked after the flush. */
  default boolean replacesRows() {
    return false;
  }

  /** Does all that can still fail, so that several sinks can then commit together. */
  void finish();

  void commit();

  @Override
  void close();
}
