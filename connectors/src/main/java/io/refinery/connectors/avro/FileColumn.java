package io.refinery.connectors.avro;

import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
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
    if (carries
        && carried
        && source != null
        && (sizing == SchemaPurpose.PARQUET_FILE || !OwnTypes.occurIn(source.schema()))) {
      draft =
          cells < rows
              ? FieldDraft.optional(column.name(), source.schema())
              : FieldDraft.of(source);
    } else {
      draft = FieldDraft.optional(column.name(), sketch.schema(path, sizing));
    }
    return draft.holding(column.name(), column.description(), column.meaning());
  }
}
