package io.refinery.connectors.table;

import io.refinery.connectors.table.SqlType.Kind;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of a table, as the text and bytes that its database gave. */
final class TableFields implements Fields {
  private final Shape shape;
  private final List<SqlType> types;
  private final @Nullable Object[] cells;

  TableFields(Shape shape, List<SqlType> types, @Nullable Object[] cells) {
    this.shape = shape;
    this.types = types;
    this.cells = cells;
  }

  static TableFields read(Shape shape, List<SqlType> types, byte[] bytes) {
    ByteSource in = new ByteSource(bytes);
    @Nullable Object[] cells = new Object[types.size()];
    for (int field = 0; field < cells.length; field++) {
      cells[field] = ValueCodec.read(in);
    }
    return new TableFields(shape, types, cells);
  }

  /**
   * The database's own text for an untouched cell of this kind, where the value says less: a JSON
   * document, or a date such as infinity.
   */
  static @Nullable String verbatim(Row row, int position, SqlType target) {
    int field = row.untouchedField(position);
    if (field == Shape.ABSENT || !(row.fields() instanceof TableFields fields) || target.array()) {
      return null;
    }
    SqlType type = fields.types.get(field);
    boolean alike = type.type() == target.type() && type.type() != Type.STRING;
    return alike && (type.kind() == Kind.JSON || row.get(position) instanceof String)
        ? (String) fields.cells[field]
        : null;
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public @Nullable Object value(int field) {
    return cells[field] instanceof String text
        ? SqlValues.read(text, types.get(field))
        : cells[field];
  }

  /** A local timestamp is spelt without a zone, so that {@code convert} can give it one. */
  @Override
  public @Nullable String spelling(int field) {
    return types.get(field).kind() == Kind.LOCAL_TIMESTAMP
            && value(field) instanceof Instant instant
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(instant.atOffset(ZoneOffset.UTC))
        : null;
  }

  @Override
  public byte[] bytes() {
    ByteSink out = new ByteSink(16 * cells.length);
    for (Object cell : cells) {
      ValueCodec.write(cell, out);
    }
    return out.toArray();
  }
}
