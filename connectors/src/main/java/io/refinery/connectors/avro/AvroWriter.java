package io.refinery.connectors.avro;

import io.refinery.connectors.FormerValues;
import io.refinery.connectors.RowEncoder;
import io.refinery.connectors.SchemaMismatchException;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Writes rows to one schema, by name. One writer serves one thread. */
public final class AvroWriter implements RowEncoder {

  /** Which of a shape's columns each field holds, and those that no field does. */
  private static final class Layout {
    final int[] positions;
    final List<String> unknown;

    Layout(Schema record, Shape shape, boolean ignoresNewColumns) {
      positions = AvroNames.match(record, shape.names());
      unknown = ignoresNewColumns ? List.of() : AvroNames.unmatched(positions, shape.names());
    }
  }

  private final Schema schema;
  private final AvroEncoder encoder;
  private final PerShape<Layout> layouts;
  // For each field, the source's type that was last found equal to its own.
  private final @Nullable Schema[] sameAs;

  /** Takes a record's schema, or any schema if only {@link #writeValue} is used. */
  public AvroWriter(Schema schema, boolean ignoresNewColumns) {
    this.schema = schema;
    encoder = new AvroEncoder(ignoresNewColumns);
    sameAs = new Schema[AvroKind.of(schema) == AvroKind.RECORD ? schema.getFields().size() : 0];
    layouts = new PerShape<>(shape -> new Layout(schema, shape, ignoresNewColumns));
  }

  @Override
  public @Nullable Reject write(Row row, ByteSink out) {
    if (AvroKind.of(schema) != AvroKind.RECORD) {
      Failure failure = writeValue(row.toObject(), out);
      return failure == null ? null : new Reject(Reject.TARGET, null, failure.reason());
    }
    Layout layout = layouts.of(row.shape());
    if (!layout.unknown.isEmpty()) {
      return new Reject(
          Reject.TARGET, layout.unknown.get(0), SchemaMismatchException.NO_SUCH_FIELD);
    }
    for (Schema.Field field : schema.getFields()) {
      int position = layout.positions[field.pos()];
      try {
        if (position == Shape.ABSENT) {
          encoder.writeAbsent(field, out);
        } else if (!copy(row, position, field, out)) {
          Object value = valueFor(field, row, position);
          boolean isNested =
              row.fields() instanceof AvroFields && (value instanceof Map || value instanceof List);
          encoder.write(
              value, isNested ? FormerValues.ofColumn(row, position) : null, field.schema(), out);
        }
      } catch (SchemaMismatchException misfit) {
        String column =
            position == Shape.ABSENT ? AvroNames.column(field) : row.shape().name(position);
        return new Reject(Reject.TARGET, column, misfit.explain(column));
      }
    }
    return null;
  }

  @Override
  public @Nullable Failure writeValue(@Nullable Object value, ByteSink out) {
    try {
      encoder.write(value, schema, out);
      return null;
    } catch (SchemaMismatchException misfit) {
      return new Failure(misfit.explain(""));
    }
  }

  /** A value that can only be written as text keeps the spelling that it came with. */
  private static @Nullable Object valueFor(Schema.Field field, Row row, int position) {
    Object value = row.get(position);
    boolean spelt = value != null && !(value instanceof String) && isText(field.schema());
    return spelt && row.spelling(position) != null ? row.text(position) : value;
  }

  private static boolean isText(Schema schema) {
    for (Schema branch : AvroTypes.branches(schema)) {
      if (branch.getType() != Schema.Type.STRING && !branch.isNullable()) {
        return false;
      }
    }
    return true;
  }

  /** Copying an untouched field keeps what a value cannot say, such as a union's branch. */
  @SuppressWarnings("ReferenceEquality") // Identity spares a deep comparison for each row.
  private boolean copy(Row row, int position, Schema.Field field, ByteSink out) {
    Schema.Field source = AvroFields.untouched(row, position);
    if (source != null
        && row.fields() instanceof AvroFields input
        && (source.schema() == sameAs[field.pos()] || source.schema().equals(field.schema()))) {
      sameAs[field.pos()] = source.schema();
      input.copy(source.pos(), out);
      return true;
    }
    return false;
  }
}
