package io.refinery.connectors.avro;

import io.refinery.engine.row.Fields;
import io.refinery.engine.row.RecordType;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** An Avro record's values, and where each lies in its bytes so that it can be copied as it is. */
final class AvroFields implements Fields {
  private final Schema schema;
  private final Shape shape;
  private final Map<String, List<String>> aliases;
  private final byte[] bytes;
  private final int[] bounds;
  private final @Nullable Object[] values;

  AvroFields(
      Schema schema,
      Shape shape,
      Map<String, List<String>> aliases,
      byte[] bytes,
      int[] bounds,
      @Nullable Object[] values) {
    this.schema = schema;
    this.shape = shape;
    this.aliases = aliases;
    this.bytes = bytes;
    this.bounds = bounds;
    this.values = values;
  }

  /** The Avro field that a row's column still is, if it was read from one and left alone. */
  static Schema.@Nullable Field untouched(Row row, int position) {
    int field = row.untouchedField(position);
    return field != Shape.ABSENT && row.fields() instanceof AvroFields input
        ? input.schema.getFields().get(field)
        : null;
  }

  Schema schema() {
    return schema;
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public Map<String, List<String>> aliases() {
    return aliases;
  }

  @Override
  public @Nullable Object value(int field) {
    return values[field];
  }

  /** A local timestamp is spelt without a zone, so that {@code convert} can give it one. */
  @Override
  public @Nullable String spelling(int field) {
    if (!(values[field] instanceof Instant instant)) {
      return null;
    }
    Schema type =
        new AvroDecoder(bytes, bounds[field]).branch(schema.getFields().get(field).schema());
    return AvroKind.of(type) == AvroKind.LOCAL_TIMESTAMP
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(instant.atOffset(ZoneOffset.UTC))
        : null;
  }

  @Override
  public byte[] bytes() {
    return bytes;
  }

  void copy(int field, ByteSink out) {
    out.put(bytes, bounds[field], bounds[field + 1]);
  }

  @Override
  public RecordType type() {
    return schema::getFullName;
  }
}
