package io.refinery.connectors.parquet;

import io.refinery.connectors.avro.AvroDecoder;
import io.refinery.connectors.avro.AvroTypes;
import io.refinery.engine.value.ByteSink;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** Takes Avro records apart into Parquet's columns: the reverse of {@link RecordAssembler}. */
final class RecordShredder {
  /** Copies the next value. The repetition level is that of the list which it continues. */
  private interface Copy {
    void apply(AvroDecoder in, int repetition);
  }

  private record Part(Type type, Copy copy) {}

  /** Where a part stands: the definition level if it is present, and how many lists hold it. */
  private record Place(String name, Repetition repetition, int definition, int lists) {}

  private final List<ColumnWriter> writers = new ArrayList<>();
  private final Set<String> enclosing = new HashSet<>();
  private final Part row;
  private int leaves;

  RecordShredder(Schema record) {
    row = record(record, new Place("row", Repetition.REQUIRED, 0, 0));
  }

  MessageType message() {
    return new MessageType(row.type.getName(), row.type.asGroupType().getFields());
  }

  /** Goes on with another row group, which has one writer for each leaf. */
  void use(List<ColumnWriter> group) {
    writers.clear();
    writers.addAll(group);
  }

  void write(ByteSink record) {
    row.copy.apply(new AvroDecoder(record.array(), 0), 0);
  }

  private Part field(String name, Schema schema, int definition, int lists) {
    boolean nullable = schema.isNullable();
    Place place =
        new Place(
            name,
            nullable ? Repetition.OPTIONAL : Repetition.REQUIRED,
            definition + (nullable ? 1 : 0),
            lists);
    List<Schema> present = AvroTypes.present(schema);
    if (present.size() > 1) {
      return leaf(schema, place);
    }
    int first = leaves;
    Part value = value(present.isEmpty() ? Schema.create(Schema.Type.NULL) : present.get(0), place);
    int end = leaves;
    return new Part(
        value.type,
        (in, repetition) -> {
          if (in.branch(schema).getType() == Schema.Type.NULL) {
            writeNulls(first, end, repetition, definition);
          } else {
            value.copy.apply(in, repetition);
          }
        });
  }

  /** Parquet has no group without fields, and none that holds itself. */
  private Part value(Schema schema, Place place) {
    return switch (schema.getType()) {
      case ARRAY -> list(schema.getElementType(), place);
      case MAP -> map(schema.getValueType(), place);
      case RECORD ->
          schema.getFields().isEmpty() || enclosing.contains(schema.getFullName())
              ? leaf(schema, place)
              : record(schema, place);
      default -> leaf(schema, place);
    };
  }

  private Part leaf(Schema schema, Place place) {
    int leaf = leaves++;
    WrittenScalar scalar = WrittenScalar.of(schema);
    return new Part(
        scalar.named(place.name, place.repetition),
        (in, repetition) ->
            scalar.copy().apply(in, writers.get(leaf), repetition, place.definition));
  }

  private Part record(Schema schema, Place place) {
    enclosing.add(schema.getFullName());
    List<String> names = AvroTypes.columns(schema);
    List<Part> parts = new ArrayList<>();
    for (Schema.Field field : schema.getFields()) {
      parts.add(field(names.get(field.pos()), field.schema(), place.definition, place.lists));
    }
    enclosing.remove(schema.getFullName());
    return group(place.name, place.repetition, parts);
  }

  private Part list(Schema item, Place place) {
    int first = leaves;
    Part element = field("element", item, place.definition + 1, place.lists + 1);
    return repeated(
        group("list", Repetition.REPEATED, List.of(element)),
        LogicalTypeAnnotation.listType(),
        first,
        place);
  }

  private Part map(Schema item, Place place) {
    int first = leaves;
    Part key =
        field("key", Schema.create(Schema.Type.STRING), place.definition + 1, place.lists + 1);
    Part value = field("value", item, place.definition + 1, place.lists + 1);
    return repeated(
        group("key_value", Repetition.REPEATED, List.of(key, value)),
        LogicalTypeAnnotation.mapType(),
        first,
        place);
  }

  private static Part group(String name, Repetition repetition, List<Part> parts) {
    return new Part(
        new GroupType(repetition, name, parts.stream().map(Part::type).toList()),
        (in, level) -> {
          for (Part part : parts) {
            part.copy.apply(in, level);
          }
        });
  }

  private Part repeated(Part entry, LogicalTypeAnnotation meaning, int first, Place place) {
    int end = leaves;
    return new Part(
        Types.buildGroup(place.repetition).as(meaning).addField(entry.type).named(place.name),
        (in, repetition) -> {
          long left = in.blockCount();
          if (left == 0) {
            writeNulls(first, end, repetition, place.definition);
          }
          for (int level = repetition; left > 0; level = place.lists + 1) {
            entry.copy.apply(in, level);
            left = left > 1 ? left - 1 : in.blockCount();
          }
        });
  }

  private void writeNulls(int first, int end, int repetition, int definition) {
    for (int leaf = first; leaf < end; leaf++) {
      writers.get(leaf).writeNull(repetition, definition);
    }
  }
}
