package io.refinery.connectors;

import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one event type that a target is to hold, with what may be done to its schema for them.
 *
 * @param name what a schema is named after where the rows have no type, such as a topic's values
 * @param type the full name of the rows' type, if they have one
 * @param addsColumns whether a schema gains fields for new columns
 * @param isEdit whether they stand for all that a new version of the flow gives
 * @param isOneOfSeveral whether the target is known to get other types too
 */
public record TargetRows(
    String name,
    @Nullable String description,
    @Nullable String type,
    RowSchema rowSchema,
    List<Row> rows,
    boolean addsColumns,
    boolean isEdit,
    boolean isOneOfSeveral) {

  /** Values that are not rows, such as keys. One that is no object is in the column value. */
  public static TargetRows ofValues(String name, List<Object> values) {
    List<Row> rows = new ArrayList<>();
    for (Object value : values) {
      Map<?, ?> members = value instanceof Map<?, ?> object ? object : Map.of("value", value);
      Shape shape = Shape.of(members.keySet().stream().map(String::valueOf).toList());
      rows.add(
          Row.of(shape, new ArrayList<@Nullable Object>(members.values()), new Origin.Numbered(1)));
    }
    return new TargetRows(name, null, null, RowSchema.UNKNOWN, rows, true, false, false);
  }

  /** The name of their record or message, as Avro and Protobuf can hold it. */
  public String fullName() {
    return fullName(name, type);
  }

  public static String fullName(String name, @Nullable String type) {
    return type == null
        ? "refinery." + SchemaNames.legal(name)
        : Stream.of(type.split("\\.", -1)).map(SchemaNames::legal).collect(Collectors.joining("."));
  }
}
