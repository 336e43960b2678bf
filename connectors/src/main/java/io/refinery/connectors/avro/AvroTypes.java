package io.refinery.connectors.avro;

import io.refinery.connectors.SchemaMismatchException;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Avro's types in Refinery's terms. */
public final class AvroTypes {
  /** The property in which a field keeps its column's meaning. */
  static final String MEANING = "refinery.meaning";

  private AvroTypes() {}

  /** Parses as registries do: a default that does not fit its field is no reason to refuse. */
  public static Schema.Parser parser() {
    return new Schema.Parser().setValidateDefaults(false);
  }

  /** The columns that records of any of these schemas have, in order of first appearance. */
  public static RowSchema rowSchema(Collection<Schema> schemas) {
    Map<String, Column> columns = new LinkedHashMap<>();
    int[] room = {Limits.COLUMNS};
    for (Schema record : schemas.stream().flatMap(each -> records(each).stream()).toList()) {
      List<String> names = AvroNames.columns(record);
      for (Schema.Field field : record.getFields()) {
        String name = names.get(field.pos());
        columns.merge(
            name,
            column(name, field.schema(), new HashSet<>(Set.of(record.getFullName())), room)
                .describedAs(field.getProp(MEANING), field.doc()),
            (first, other) -> first.or(other).carrying(name));
      }
    }
    return new RowSchema(List.copyOf(columns.values()), RowSchema.Extent.NAMED);
  }

  /** A record inside itself is left unopened, and so is all past so many fields. */
  private static Column column(String name, Schema schema, Set<String> enclosing, int[] room) {
    List<Column> branches = new ArrayList<>();
    for (Schema branch : present(schema)) {
      Column column = new Column(name, type(branch));
      if (AvroKind.of(branch) == AvroKind.ARRAY) {
        column =
            column.holding(
                Contents.ofItems(column(name, branch.getElementType(), enclosing, room)));
      } else if (AvroKind.of(branch) == AvroKind.RECORD
          && room[0] > 0
          && enclosing.add(branch.getFullName())) {
        room[0] -= branch.getFields().size();
        List<String> names = AvroNames.columns(branch);
        List<Column> fields =
            branch.getFields().stream()
                .map(each -> column(names.get(each.pos()), each.schema(), enclosing, room))
                .toList();
        column = column.holding(Contents.ofFields(fields, RowSchema.Extent.NAMED));
        enclosing.remove(branch.getFullName());
      }
      branches.add(column);
    }
    return branches.stream().reduce(Column::or).orElse(new Column(name, Type.ANY)).carrying(name);
  }

  /** The schema with which a record was written, if it is Avro. */
  public static @Nullable Schema writerOf(Fields record) {
    return record.original() instanceof AvroFields fields ? fields.schema() : null;
  }

  /** The schemas with which these rows' records were written, each once. */
  public static List<Schema> writersOf(List<Row> rows) {
    return rows.stream()
        .flatMap(row -> Stream.ofNullable(row.fields()))
        .flatMap(fields -> Stream.ofNullable(writerOf(fields)))
        .distinct()
        .toList();
  }

  /** A type as messages and listings name it, such as {@code decimal(10, 2) or null}. */
  public static String describe(Schema schema) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return "decimal(" + decimal.getPrecision() + ", " + decimal.getScale() + ")";
    } else if (schema.getLogicalType() != null) {
      return schema.getLogicalType().getName();
    }
    return switch (schema.getType()) {
      case UNION ->
          schema.getTypes().stream()
              .sorted(Comparator.comparing(Schema::isNullable))
              .map(AvroTypes::describe)
              .collect(Collectors.joining(" or "));
      case ARRAY -> "array of (" + describe(schema.getElementType()) + ")";
      case MAP -> "map of (" + describe(schema.getValueType()) + ")";
      case FIXED -> "fixed(" + schema.getFixedSize() + ")";
      default -> schema.getType().getName();
    };
  }

  /** The names of the columns, or of an object's members, that a record's fields hold. */
  public static List<String> columns(Schema record) {
    return AvroNames.columns(record);
  }

  /** A record with one field for each of these, whatever they are called. */
  public static Schema record(String fullName, List<FieldDraft> fields) {
    return Schema.createRecord(
        fullName, null, null, false, FieldDraft.build(fields, new HashSet<>()));
  }

  /** The type that its values are read as. */
  public static Type type(Schema schema) {
    return present(schema).stream()
        .map(branch -> AvroKind.of(branch).type())
        .reduce(Type::or)
        .orElse(Type.ANY);
  }

  static List<Schema> branches(Schema schema) {
    return schema.isUnion() ? schema.getTypes() : List.of(schema);
  }

  /** The branches other than null. */
  public static List<Schema> present(Schema schema) {
    return branches(schema).stream().filter(branch -> !branch.isNullable()).toList();
  }

  public static List<Schema> records(Schema schema) {
    return branches(schema).stream()
        .filter(branch -> AvroKind.of(branch) == AvroKind.RECORD)
        .toList();
  }

  static Schema unionOf(List<Schema> branches) {
    return branches.size() == 1 ? branches.get(0) : Schema.createUnion(branches);
  }

  public static Schema orNull(Schema schema) {
    return schema.isNullable()
        ? schema
        : unionOf(
            Stream.concat(Stream.of(Schema.create(Schema.Type.NULL)), branches(schema).stream())
                .toList());
  }

  static SchemaMismatchException mismatch(Object value, Schema schema) {
    return SchemaMismatchException.of(value, "does not fit the target's " + describe(schema));
  }
}
