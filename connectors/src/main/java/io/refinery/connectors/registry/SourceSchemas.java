package io.refinery.connectors.registry;

import io.refinery.connectors.protobuf.ProtoType;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the schemas of a source say of its rows. */
public final class SourceSchemas {
  private SourceSchemas() {}

  /**
   * The columns of all their event types, and of those that these rows were read as. A topic with
   * several types may well have more.
   */
  public static RowSchema rowSchema(List<WireSchema> schemas, List<Row> rows) {
    List<Map.Entry<String, RowSchema>> types = new ArrayList<>();
    schemas.forEach(schema -> types.addAll(schema.types().entrySet()));
    rows.stream()
        .flatMap(row -> Stream.ofNullable(ProtoType.writerOf(row.fields())))
        .distinct()
        .forEach(type -> types.add(Map.entry(type.name(), type.rowSchema())));
    Map<String, Column> columns = new LinkedHashMap<>();
    types.forEach(
        type ->
            type.getValue()
                .columns()
                .forEach(
                    column ->
                        columns.merge(
                            column.name(),
                            column,
                            (first, other) -> first.or(other).carrying(first.name()))));
    boolean isClosed =
        types.stream().map(Map.Entry::getKey).distinct().count() == 1
            && types.stream().allMatch(type -> type.getValue().isClosed());
    return new RowSchema(
        List.copyOf(columns.values()),
        isClosed ? RowSchema.Extent.NAMED : RowSchema.Extent.SAMPLED);
  }
}
