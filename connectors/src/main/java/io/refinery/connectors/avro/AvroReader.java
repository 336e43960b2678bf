package io.refinery.connectors.avro;

import io.refinery.connectors.SchemaMismatchException;
import io.refinery.contracts.Limits;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads what was written with one schema. Threads may share it. */
public final class AvroReader {
  private final Schema schema;
  private final Map<String, List<String>> aliases;
  private final IdentityHashMap<Schema, Shape> shapes = new IdentityHashMap<>();

  public AvroReader(Schema schema) {
    this.schema = schema;
    aliases = AvroNames.aliases(schema);
    AvroTypes.records(schema).forEach(each -> shapes.put(each, Shape.of(AvroNames.columns(each))));
  }

  public Schema schema() {
    return schema;
  }

  /** Reads a row from {@code from} to the end. Under a union of records, each has its own shape. */
  public Reading read(byte[] bytes, int from) {
    AvroDecoder in = new AvroDecoder(bytes, from);
    String place = "";
    try {
      Schema record = in.branch(schema);
      Shape shape = shapes.get(record);
      if (shape == null) {
        return new Reading.Unreadable(
            "valid Avro of type " + AvroTypes.describe(record) + ", but not a record with fields");
      } else if (shape.size() > Limits.COLUMNS) {
        return new Reading.Unreadable("it has more fields than the limit of " + Limits.COLUMNS);
      }
      int[] bounds = new int[shape.size() + 1];
      @Nullable Object[] values = new Object[shape.size()];
      bounds[0] = in.position();
      for (Schema.Field field : record.getFields()) {
        place = shape.name(field.pos());
        values[field.pos()] = in.read(field.schema(), 1);
        bounds[field.pos() + 1] = in.position();
      }
      place = "";
      in.requireEnd();
      return new AvroFields(record, shape, aliases, bytes, bounds, values);
    } catch (SchemaMismatchException misfit) {
      return new Reading.Unreadable(invalid(misfit, place));
    }
  }

  /** Reads a value of any type, as a key is, or gives a {@link Failure}. */
  public @Nullable Object value(byte[] bytes, int from) {
    AvroDecoder in = new AvroDecoder(bytes, from);
    try {
      Object value = in.read(schema, 0);
      in.requireEnd();
      return value;
    } catch (SchemaMismatchException misfit) {
      return new Failure(invalid(misfit, ""));
    }
  }

  private static String invalid(SchemaMismatchException misfit, String field) {
    String where = field.isEmpty() ? "" : " in the field " + Values.quote(field);
    return "not valid Avro" + where + ": " + misfit.explain(field);
  }
}
