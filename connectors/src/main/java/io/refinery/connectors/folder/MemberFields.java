package io.refinery.connectors.folder;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.RecordType;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.RawJson;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record of one of several files, with the names and types that they share. */
record MemberFields(int file, Fields original, Arrangement arrangement) implements Fields {
  /**
   * Where the fields are found, for the records of one shape in one file.
   *
   * @param fields for each, the record's own field, or {@link Shape#ABSENT}
   * @param columns null for a field that no survey has seen
   * @param folders for those that are absent, the text in a folder's name, if there is one
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Arrangement(
      Shape shape,
      int[] fields,
      List<@Nullable TypedColumn> columns,
      List<@Nullable String> folders,
      boolean isText) {}

  /** A field as its file spells it. */
  static @Nullable String textOf(Fields record, int field) {
    if (record.isText()) {
      return record.spelling(field);
    }
    Object value = record.value(field);
    if (value == null || value instanceof String) {
      return (String) value;
    }
    String spelling = record.spelling(field);
    return spelling == null ? Values.text(value) : spelling;
  }

  @Override
  public Shape shape() {
    return arrangement.shape;
  }

  @Override
  public @Nullable Object value(int field) {
    int own = arrangement.fields[field];
    TypedColumn column = arrangement.columns.get(field);
    if (column == null) {
      return original.value(own);
    }
    Type type = column.column().type();
    if (own == Shape.ABSENT || type == Type.STRING) {
      String text = own == Shape.ABSENT ? arrangement.folders.get(field) : textOf(original, own);
      return text == null ? null : column.read(text);
    }
    Object value = original.value(own);
    if (value instanceof String text && original.isText()) {
      return column.read(text);
    }
    return type == Type.DECIMAL && value instanceof Long whole ? BigDecimal.valueOf(whole) : value;
  }

  @Override
  public @Nullable String spelling(int field) {
    int own = arrangement.fields[field];
    return own == Shape.ABSENT ? arrangement.folders.get(field) : original.spelling(own);
  }

  @Override
  public @Nullable RawJson raw(int field) {
    int own = arrangement.fields[field];
    TypedColumn column = arrangement.columns.get(field);
    boolean mayChange =
        column != null && column.column().type() == Type.STRING && !column.column().typedByRecord();
    return own == Shape.ABSENT || mayChange ? null : original.raw(own);
  }

  @Override
  public boolean isText() {
    return arrangement.isText;
  }

  @Override
  public byte[] bytes() {
    byte[] own = original.bytes();
    return new ByteSink(own.length + Integer.BYTES).putNumber(file).put(own).toArray();
  }

  @Override
  public @Nullable RecordType type() {
    return original.type();
  }
}
