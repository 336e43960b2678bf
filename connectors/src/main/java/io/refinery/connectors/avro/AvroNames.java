package io.refinery.connectors.avro;

import io.refinery.connectors.SchemaNames;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.Schema;

/** Column names as Avro's field names, which hold only ASCII letters, digits and underscores. */
final class AvroNames {
  /** The property in which a field keeps the name that Avro could not hold. */
  static final String ORIGINAL = "refinery.name";

  private AvroNames() {}

  static String column(Schema.Field field) {
    return Objects.requireNonNullElse(field.getProp(ORIGINAL), field.name());
  }

  /** A record's column names. Should a schema claim one twice, its field names stand. */
  static List<String> columns(Schema record) {
    List<String> names = new ArrayList<>(record.getFields().size());
    boolean renamed = false;
    for (Schema.Field field : record.getFields()) {
      names.add(column(field));
      renamed |= field.getProp(ORIGINAL) != null;
    }
    return renamed && new HashSet<>(names).size() < names.size()
        ? record.getFields().stream().map(Schema.Field::name).toList()
        : names;
  }

  /** The aliases of a schema's fields, at any depth, by the fields' column names. */
  static Map<String, List<String>> aliases(Schema schema) {
    Map<String, List<String>> aliases = new HashMap<>();
    Set<String> seen = new HashSet<>();
    Deque<Schema> left = new ArrayDeque<>(List.of(schema));
    while (!left.isEmpty()) {
      Schema next = left.pop();
      switch (next.getType()) {
        case UNION -> left.addAll(next.getTypes());
        case ARRAY -> left.add(next.getElementType());
        case MAP -> left.add(next.getValueType());
        case RECORD -> {
          for (Schema.Field field :
              seen.add(next.getFullName()) ? next.getFields() : List.<Schema.Field>of()) {
            left.add(field.schema());
            if (!field.aliases().isEmpty()) {
              aliases
                  .computeIfAbsent(column(field), name -> new ArrayList<>())
                  .addAll(field.aliases());
            }
          }
        }
        default -> {}
      }
    }
    return aliases;
  }

  /**
   * For each field, the position among the columns of the one that it holds, or {@link
   * Shape#ABSENT}. Exact names pair up first, then those that differ in case or were made legal.
   */
  static int[] match(Schema record, List<String> columns) {
    int[] positions = new int[record.getFields().size()];
    Arrays.fill(positions, Shape.ABSENT);
    Map<String, Integer> unpaired = new LinkedHashMap<>();
    columns.forEach(name -> unpaired.put(name, unpaired.size()));
    for (Schema.Field field : record.getFields()) {
      Integer exact = unpaired.remove(column(field));
      positions[field.pos()] = exact == null ? Shape.ABSENT : exact;
    }
    if (!unpaired.isEmpty()) {
      matchLoosely(record, unpaired, positions);
    }
    return positions;
  }

  private static void matchLoosely(Schema record, Map<String, Integer> unpaired, int[] positions) {
    Map<String, Integer> free = new HashMap<>();
    for (Schema.Field field : record.getFields()) {
      if (positions[field.pos()] == Shape.ABSENT) {
        free.putIfAbsent(Text.fold(column(field)), field.pos());
        field.aliases().forEach(alias -> free.putIfAbsent(Text.fold(alias), field.pos()));
      }
    }
    unpaired.forEach(
        (name, position) -> {
          Integer field =
              free.getOrDefault(Text.fold(name), free.get(Text.fold(SchemaNames.legal(name))));
          if (field != null && positions[field] == Shape.ABSENT) {
            positions[field] = position;
          }
        });
  }

  /** The columns that {@link #match} paired with no field. */
  static List<String> unmatched(int[] positions, List<String> columns) {
    boolean[] paired = new boolean[columns.size()];
    for (int position : positions) {
      if (position != Shape.ABSENT) {
        paired[position] = true;
      }
    }
    return IntStream.range(0, paired.length)
        .filter(position -> !paired[position])
        .mapToObj(columns::get)
        .toList();
  }
}
