package io.refinery.connectors.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.avro.AvroKind;
import io.refinery.connectors.avro.AvroReader;
import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.avro.FieldDraft;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.contracts.Limits;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * Puts rows together from Parquet's columns, as Avro records. A value's definition level says how
 * much of its path is present, and its repetition level which list on that path it continues. One
 * assembly serves one thread.
 */
final class RecordAssembler {
  /** Some of a row: its type, and how the next one is copied from the columns. */
  private record Part(Schema schema, Consumer<ByteSink> copy) {}

  /** The levels that a part's columns have where it is present, and where it repeats. */
  private record Levels(int definition, int repetition) {}

  private final IntPredicate isNanos;
  private final Map<Integer, LongFunction<String>> spellings;
  private final Part row;
  private final List<ColumnReader> readers = new ArrayList<>();
  private int leaves;
  private int records;
  private @Nullable String fault;

  /**
   * Plans the assembly of a file's rows.
   *
   * @param isText whether a top-level column of unlabelled bytes holds text
   * @param isNanos whether the leaf of this number is an INT96 with nanoseconds
   * @param spellings by leaf, how integers are spelt that stand for a duration or a period
   */
  RecordAssembler(
      MessageType message,
      ColumnMetadata descriptions,
      Predicate<String> isText,
      IntPredicate isNanos,
      Map<Integer, LongFunction<String>> spellings) {
    this.spellings = spellings;
    this.isNanos = isNanos;
    List<FieldDraft> fields = new ArrayList<>();
    List<Part> parts = new ArrayList<>();
    for (Type type : message.getFields()) {
      boolean text = isUnlabelled(type) && isText.test(type.getName());
      Part part =
          field(
              text
                  ? Types.primitive(PrimitiveTypeName.BINARY, type.getRepetition())
                      .as(LogicalTypeAnnotation.stringType())
                      .named(type.getName())
                  : type,
              new Levels(0, 0));
      parts.add(part);
      fields.add(descriptions.describe(FieldDraft.of(type.getName(), part.schema)));
    }
    row = record(fields, parts);
  }

  static boolean isUnlabelled(Type type) {
    return type.isPrimitive()
        && type.asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY
        && type.getLogicalTypeAnnotation() == null;
  }

  Schema schema() {
    return row.schema;
  }

  /** Goes on with another row group, which has one reader for each leaf. */
  void use(List<ColumnReader> group) {
    readers.clear();
    readers.addAll(group);
  }

  /** Appends the next row, and says why it is of no use if it is not. */
  @Nullable String next(ByteSink out) {
    fault = null;
    row.copy.accept(out);
    return fault;
  }

  private Part field(Type type, Levels around) {
    return switch (type.getRepetition()) {
      case REQUIRED -> value(type, around);
      case OPTIONAL -> optional(type, new Levels(around.definition + 1, around.repetition));
      case REPEATED -> list(around, inside -> value(type, inside));
    };
  }

  private Part optional(Type type, Levels inside) {
    int first = leaves;
    Part present = value(type, inside);
    int end = leaves;
    return new Part(
        AvroTypes.orNull(present.schema),
        out -> {
          if (skipIfAbsent(first, end, inside)) {
            out.putNumber(0);
          } else {
            present.copy.accept(out.putNumber(1));
          }
        });
  }

  private Part value(Type type, Levels levels) {
    if (type.isPrimitive()) {
      return leaf(type.asPrimitiveType());
    }
    GroupType group = type.asGroupType();
    LogicalTypeAnnotation meaning = group.getLogicalTypeAnnotation();
    if (group.getFieldCount() == 1 && group.getType(0).isRepetition(Repetition.REPEATED)) {
      Type entry = group.getType(0);
      if (meaning instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
        return list(
            levels,
            inside ->
                isItem(entry, group)
                    ? value(entry, inside)
                    : field(entry.asGroupType().getType(0), inside));
      } else if (isMap(meaning)
          && !entry.isPrimitive()
          && entry.asGroupType().getFieldCount() == 2) {
        return map(entry.asGroupType(), levels);
      }
    }
    List<Part> parts = new ArrayList<>();
    List<FieldDraft> fields = new ArrayList<>();
    for (Type member : group.getFields()) {
      parts.add(field(member, levels));
      fields.add(FieldDraft.of(member.getName(), parts.get(fields.size()).schema));
    }
    return record(fields, parts);
  }

  /** Older writers repeat a list's item itself, rather than a group around it. */
  private static boolean isItem(Type entry, GroupType list) {
    return entry.isPrimitive()
        || entry.asGroupType().getFieldCount() != 1
        || entry.asGroupType().getType(0).isRepetition(Repetition.REPEATED)
        || entry.getName().equals("array")
        || entry.getName().equals(list.getName() + "_tuple");
  }

  private static boolean isMap(@Nullable LogicalTypeAnnotation meaning) {
    return meaning instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
        || meaning instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
  }

  private Part leaf(PrimitiveType type) {
    int leaf = leaves++;
    LongFunction<String> spelling = spellings.get(leaf);
    StoredScalar scalar =
        type.getPrimitiveTypeName() == PrimitiveTypeName.INT96
            ? Int96.scalar(isNanos.test(leaf), reason -> fault = reason)
            : spelling == null ? StoredScalar.of(type, recordName()) : StoredScalar.spelt(spelling);
    return new Part(
        scalar.schema(),
        out -> {
          ColumnReader reader = readers.get(leaf);
          scalar.copy().accept(reader, out);
          reader.consume();
        });
  }

  private Part record(List<FieldDraft> fields, List<Part> parts) {
    return new Part(
        AvroTypes.record(recordName(), fields),
        out -> parts.forEach(part -> part.copy.accept(out)));
  }

  private Part list(Levels around, Function<Levels, Part> items) {
    Part repeated = repeated(around, items);
    return new Part(Schema.createArray(repeated.schema), repeated.copy);
  }

  private Part map(GroupType entry, Levels around) {
    Part repeated =
        repeated(
            around,
            inside -> {
              Consumer<ByteSink> key = asText(field(entry.getType(0), inside));
              Part value = field(entry.getType(1), inside);
              return new Part(value.schema, key.andThen(value.copy));
            });
    return new Part(Schema.createMap(repeated.schema), repeated.copy);
  }

  /** An object's names are text, whatever type a map's keys have. */
  private Consumer<ByteSink> asText(Part key) {
    if (AvroKind.of(key.schema) == AvroKind.STRING) {
      return key.copy;
    }
    AvroReader reader = new AvroReader(key.schema);
    return out -> {
      ByteSink stored = new ByteSink(16);
      key.copy.accept(stored);
      Object value = reader.value(stored.toArray(), 0);
      if (value == null || value instanceof Failure) {
        fault = "a map has a key that is null or cannot be read";
      } else {
        out.putBlock(Values.text(value).getBytes(UTF_8));
      }
    };
  }

  /** Copies each item as a block of one, as their number is known only at the end. */
  private Part repeated(Levels around, Function<Levels, Part> items) {
    Levels inside = new Levels(around.definition + 1, around.repetition + 1);
    int first = leaves;
    Part item = items.apply(inside);
    int end = leaves;
    return new Part(
        item.schema,
        out -> {
          boolean more = !skipIfAbsent(first, end, inside);
          while (more) {
            if (out.size() > Limits.RECORD_BYTES) {
              fault = ByteWindow.TOO_LONG;
              out.clear();
            }
            item.copy.accept(out.putNumber(1));
            more = readers.get(first).getCurrentRepetitionLevel() == inside.repetition;
          }
          out.putNumber(0);
        });
  }

  private boolean skipIfAbsent(int first, int end, Levels inside) {
    boolean absent = readers.get(first).getCurrentDefinitionLevel() < inside.definition;
    for (int leaf = first; absent && leaf < end; leaf++) {
      readers.get(leaf).consume();
    }
    return absent;
  }

  private String recordName() {
    return "refinery.parquet.group_" + records++;
  }
}
