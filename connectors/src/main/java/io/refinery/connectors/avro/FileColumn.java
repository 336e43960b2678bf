package io.refinery.connectors.avro;

import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Row;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One column of a file that is yet to be written. It keeps its source's Avro field if every value
 * still comes from that, and is otherwise typed by its values.
 */
final class FileColumn {
  private final Column column;
  private final TypeSketch sketch;
  private Schema.@Nullable Field source;
  private final Set<@Nullable Schema> writers = Collections.newSetFromMap(new IdentityHashMap<>());
  private boolean carried = true;
  private long cells;

  FileColumn(Column column) {
    this.column = column;
    sketch = new TypeSketch(column.type());
  }

  @SuppressWarnings("ReferenceEquality") // Identity spares a deep comparison for each row.
  void add(Row row, int position) {
    cells++;
    sketch.add(row.get(position));
    if (column.contentsOrUnknown().revises() != null && writers.size() < 2) {
      Fields record = row.fields();
      writers.add(record == null ? null : AvroTypes.writerOf(record));
    }
    if (carried) {
      Schema.Field field = AvroFields.untouched(row, position);
      carried =
          field != null
              && (source == null || source == field || source.schema().equals(field.schema()));
      source = field;
    }
  }

  /**
   * The field, in a file of so many rows.
   *
   * @param carries whether the source's own field may be used
   */
  FieldDraft draft(String path, long rows, SchemaPurpose sizing, boolean carries) {
    FieldDraft draft;
    Schema.Field revised = carries ? revisedField() : null;
    if (carries && carried && source != null && suits(source, sizing)) {
      draft =
          cells < rows
              ? FieldDraft.optional(column.name(), source.schema())
              : FieldDraft.of(source);
    } else if (revised != null && suits(revised, sizing)) {
      draft =
          FieldDraft.of(
              column.name(), RevisedType.of(revised.schema(), column, sketch, path, sizing));
      draft = cells < rows ? draft.withDefault() : draft;
    } else {
      draft = FieldDraft.optional(column.name(), sketch.schema(path, sizing));
    }
    return draft.holding(column.name(), column.description(), column.meaning());
  }

  /** The field inside which steps have changed something, if all rows have it from one schema. */
  private Schema.@Nullable Field revisedField() {
    Schema writer = writers.size() == 1 ? writers.iterator().next() : null;
    int position = writer == null ? -1 : AvroNames.columns(writer).indexOf(column.sourceField());
    return writer == null || position < 0 ? null : writer.getFields().get(position);
  }

  private static boolean suits(Schema.Field field, SchemaPurpose purpose) {
    return purpose == SchemaPurpose.PARQUET_FILE || !OwnTypes.occurIn(field.schema());
  }
}
