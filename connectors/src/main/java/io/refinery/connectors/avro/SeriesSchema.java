package io.refinery.connectors.avro;

import io.refinery.contracts.flow.Target.OnNewColumn;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The schema of a series of files. Readers of the whole series go by one file's types, so it
 * changes only where a row needs it to, and as a topic's would.
 */
public final class SeriesSchema {
  public static final String NAME = "row";
  private static final int ROWS_AT_A_TIME = 5_000;

  private final OnNewColumn onNewColumn;
  private final @Nullable String description;
  private @Nullable Schema schema;
  private PerShape<Shape> known = new PerShape<>(shape -> shape);

  public SeriesSchema(OnNewColumn onNewColumn, @Nullable String description) {
    this.onNewColumn = onNewColumn;
    this.description = description;
  }

  /** Null until there has been a row, or a schema to start from. */
  public @Nullable Schema current() {
    return schema;
  }

  public void startFrom(Schema given) {
    schema = given;
    Shape fields = Shape.of(AvroNames.columns(given));
    known = new PerShape<>(shape -> shape.keep(at -> fields.find(shape.name(at)) != Shape.ABSENT));
  }

  /** Widens the schema for the next file's rows, as far as it may. */
  public void makeRoomFor(Iterator<Row> rows, RowSchema rowSchema) {
    ByteSink trial = new ByteSink(1024);
    while (rows.hasNext()) {
      AvroWriter writer = schema == null ? null : new AvroWriter(schema, false);
      List<Row> misfits = new ArrayList<>();
      while (rows.hasNext() && misfits.size() < ROWS_AT_A_TIME) {
        Row row = withoutIgnored(rows.next());
        trial.clear();
        if (writer == null || writer.write(row, trial) != null) {
          misfits.add(row);
        }
      }
      if (!misfits.isEmpty()) {
        List<Schema> sources = AvroTypes.writersOf(misfits);
        SchemaDerivation wanted = new SchemaDerivation(NAME, rowSchema, misfits, sources);
        startFrom(
            schema == null
                ? wanted.schema(description)
                : oneKindOfNumber(wanted.widen(schema, onNewColumn == OnNewColumn.ADD)));
      }
    }
  }

  public Row withoutIgnored(Row row) {
    if (onNewColumn == OnNewColumn.IGNORE) {
      row.reshape(known.of(row.shape()));
    }
    return row;
  }

  /** Integers that turn out to have fractions become decimals, as Parquet has no unions. */
  private static Schema oneKindOfNumber(Schema record) {
    List<Schema.Field> fields = new ArrayList<>();
    for (Schema.Field field : record.getFields()) {
      List<Schema> branches = new ArrayList<>(AvroTypes.branches(field.schema()));
      boolean hasFractions =
          branches.stream().anyMatch(each -> AvroKind.of(each).type() == Type.DECIMAL);
      boolean changed =
          hasFractions
              && FieldDraft.of(field).isInferred()
              && branches.removeIf(each -> AvroKind.of(each).type() == Type.INTEGER);
      fields.add(new Schema.Field(field, changed ? AvroTypes.unionOf(branches) : field.schema()));
    }
    Schema merged = TypeWidening.emptied(record);
    merged.setFields(fields);
    return merged;
  }
}
