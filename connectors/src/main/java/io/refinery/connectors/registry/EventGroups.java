package io.refinery.connectors.registry;

import io.refinery.connectors.TargetRows;
import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.protobuf.ProtoType;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sorts a sample of a target's rows by event type, each with the columns that are its own. */
final class EventGroups {
  private final TargetSubject subject;
  private final RowSchema rowSchema;
  private final Map<Optional<String>, List<Row>> groups = new LinkedHashMap<>();

  /** The names of the columns that each of the source's types has, in any version. */
  private final Map<String, Set<String>> declared = new LinkedHashMap<>();

  EventGroups(
      TargetSubject subject, RowSchema rowSchema, List<Row> rows, List<WireSchema> sources) {
    this.subject = subject;
    this.rowSchema = rowSchema;
    sources.forEach(
        source ->
            source
                .types()
                .forEach(
                    (type, its) ->
                        declared
                            .computeIfAbsent(type, first -> new HashSet<>())
                            .addAll(its.names())));
    rows.forEach(
        row ->
            groups
                .computeIfAbsent(
                    Optional.ofNullable(subject.typeOf(row)), first -> new ArrayList<>())
                .add(row));
  }

  List<TargetRows> all() {
    if (!groups.isEmpty()) {
      return groups.entrySet().stream()
          .map(
              group ->
                  subject.rows(
                      group.getKey().orElse(null),
                      columnsOf(group.getKey().orElse(null), group.getValue()),
                      group.getValue(),
                      true,
                      groups.size() > 1))
          .toList();
    } else if (declared.size() > 1) {
      // Which of them reach this target, and with which columns, only rows can tell.
      return List.of();
    }
    String type =
        declared.keySet().stream().filter(name -> !name.isEmpty()).findFirst().orElse(null);
    return List.of(subject.rows(type, rowSchema, List.of(), true, false));
  }

  private RowSchema columnsOf(@Nullable String type, List<Row> rows) {
    if (groups.size() == 1 && declared.size() <= 1) {
      return rowSchema;
    }
    Set<String> own = type == null ? Set.of() : declared.getOrDefault(type, Set.of());
    List<Shape> shapes = rows.stream().map(Row::shape).distinct().toList();
    RowSchema narrowed =
        rowSchema.without(
            column ->
                !(column.carries() != null && own.contains(column.carries()))
                    && shapes.stream()
                        .allMatch(shape -> shape.find(column.name()) == Shape.ABSENT));
    boolean hasFixedFields =
        rows.stream()
            .allMatch(
                row ->
                    row.fields() != null
                        && (AvroTypes.writerOf(row.fields()) != null
                            || ProtoType.writerOf(row.fields()) != null));
    return hasFixedFields && rowSchema.extent() == RowSchema.Extent.SAMPLED
        ? new RowSchema(narrowed.columns(), RowSchema.Extent.NAMED)
        : narrowed;
  }
}
