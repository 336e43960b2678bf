package io.refinery.engine.inference;

import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RecordType;
import io.refinery.engine.row.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A record of a typed format whose texts are read as their columns say: inferred, or null. */
public final class RetypedFields implements Fields {
  private final Fields stored;
  private final List<Optional<TypedColumn>> columns;

  private RetypedFields(Fields stored, List<Optional<TypedColumn>> columns) {
    this.stored = stored;
    this.columns = columns;
  }

  public static FieldsReader reader(FieldsReader stored, List<TypedColumn> columns) {
    Map<String, TypedColumn> byName = new HashMap<>();
    columns.forEach(typed -> byName.put(typed.column().name(), typed));
    PerShape<List<Optional<TypedColumn>>> byShape =
        new PerShape<>(
            shape ->
                shape.names().stream().map(name -> Optional.ofNullable(byName.get(name))).toList());
    return record -> {
      Reading reading = stored.read(record);
      return reading instanceof Fields fields
          ? new RetypedFields(fields, byShape.of(fields.shape()))
          : reading;
    };
  }

  @Override
  public Shape shape() {
    return stored.shape();
  }

  @Override
  public @Nullable Object value(int field) {
    Object value = stored.value(field);
    TypedColumn column = columns.get(field).orElse(null);
    return column != null && value instanceof String text ? column.read(text) : value;
  }

  @Override
  public @Nullable String spelling(int field) {
    return stored.value(field) instanceof String text ? text : stored.spelling(field);
  }

  @Override
  public byte[] bytes() {
    return stored.bytes();
  }

  @Override
  public @Nullable RecordType type() {
    return stored.type();
  }
}
