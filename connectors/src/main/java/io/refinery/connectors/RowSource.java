package io.refinery.connectors;

import io.refinery.engine.batch.SourceBatch;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.RowSchema;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Records that have an end, in any format, and can be gone through any number of times. */
public interface RowSource extends AutoCloseable {
  /** The columns, with the types that hold for every record. */
  RowSchema rowSchema();

  /** How each column came by its type. */
  List<TypedColumn> columns();

  /** What was found out or skipped, which the user should hear of. */
  List<String> notes();

  /** The encoding in which its text is read, if it is text. */
  default @Nullable Charset encoding() {
    return null;
  }

  /** Starts at the first record. Each cursor serves one thread. */
  RowCursor open();

  /** A stretch of the records, for one thread. */
  interface Part {
    /** The number of its first record among them all, from 1. */
    long firstRow();

    RowCursor open();

    /** The same records in batches, for use in place of a cursor. Null where there are none. */
    default @Nullable List<SourceBatch> batches() {
      return null;
    }
  }

  /** All the records, in stretches that threads can read side by side. Several are each small. */
  default List<Part> parts() {
    return List.of(
        new Part() {
          @Override
          public long firstRow() {
            return 1;
          }

          @Override
          public RowCursor open() {
            return RowSource.this.open();
          }
        });
  }

  /**
   * Whether its columns are only those of its first records so far. Reading its parts then checks
   * them, and any reading may throw a {@link TypesChangedException}.
   */
  default boolean isTentative() {
    return false;
  }

  /**
   * Checks the records that no part has read, and says whether the tentative columns were right. If
   * not, whatever was made of its rows is void. Either way it is no longer tentative.
   */
  default boolean confirm() {
    return true;
  }

  /** One of several files, and a record's number in it, from 1. */
  record Location(String file, long row) {}

  /** Where a record that has been read stands, if the source has several files. */
  default @Nullable Location locate(long row) {
    return null;
  }

  /** A new reader that turns {@link Fields#bytes} into the same fields again. */
  FieldsReader reader();

  /** One of this source's records as it came, written as one JSON value on one line. */
  String asItCame(Fields record);

  /** What else it takes to read such a value again, where that is not an object. */
  default Map<String, Object> layout() {
    return Map.of();
  }

  @Override
  void close();
}
