package io.refinery.connectors.avro;

import io.refinery.connectors.SchemaObjection;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;

/**
 * What a new version of a flow makes of the schema that its target already has.
 *
 * @param objections why the flow cannot write there, each with what to do about it
 * @param leftOut the columns that the schema has no field for
 */
public record SchemaRevision(
    Schema schema, List<SchemaObjection> objections, List<String> leftOut) {

  /** A schema that someone else made only gains fields. One that Refinery made follows the flow. */
  public static SchemaRevision of(Schema existing, SchemaDerivation wanted, boolean addsColumns) {
    if (AvroTypes.records(existing).isEmpty()) {
      String message = "its type is " + AvroTypes.describe(existing) + ", not a record";
      return new SchemaRevision(
          existing, List.of(new SchemaObjection(message, "write to another topic")), List.of());
    } else if (existing.isUnion()) {
      return new SchemaRevision(existing, List.of(), List.of());
    }
    Schema schema =
        SchemaDerivation.isDerived(existing)
            ? follow(existing, wanted, addsColumns)
            : wanted.widen(existing, addsColumns);
    List<String> columns = columns(wanted);
    int[] positions = AvroNames.match(schema, columns);
    List<SchemaObjection> objections = new ArrayList<>();
    for (Schema.Field field : schema.getFields()) {
      int position = positions[field.pos()];
      String name = AvroNames.column(field);
      if (position == Shape.ABSENT) {
        if (isRequired(field) && wanted.rowSchema().extent() != RowSchema.Extent.OPEN) {
          objections.add(SchemaObjection.lacking(name));
        }
      } else if (!holds(field.schema(), wanted.fields().get(position), wanted)) {
        objections.add(
            SchemaObjection.mistyped(
                name,
                AvroTypes.describe(field.schema()),
                AvroTypes.type(wanted.fields().get(position).type())));
      }
    }
    return new SchemaRevision(schema, objections, AvroNames.unmatched(positions, columns));
  }

  /** Drops what the flow no longer gives, and proposes new types, for the registry to judge. */
  private static Schema follow(Schema existing, SchemaDerivation wanted, boolean addsColumns) {
    int[] positions = AvroNames.match(existing, columns(wanted));
    List<Schema.Field> fields = new ArrayList<>();
    for (Schema.Field field : existing.getFields()) {
      FieldDraft old = FieldDraft.of(field);
      if (positions[field.pos()] != Shape.ABSENT) {
        FieldDraft now = wanted.fields().get(positions[field.pos()]);
        boolean kept = AvroTypes.present(old.type()).isEmpty() || isAlike(old, now);
        fields.add((kept ? described(old, now) : now).named(field.name()));
      } else if (!wanted.rowSchema().isClosed() && old.fallback() instanceof JsonProperties.Null) {
        // The sample may merely lack it.
        fields.add(old.named(field.name()));
      }
    }
    Schema followed = TypeWidening.emptied(existing);
    followed.setFields(fields);
    return wanted.widen(followed, addsColumns);
  }

  private static FieldDraft described(FieldDraft old, FieldDraft now) {
    return old.holding(now.column(), now.doc(), (String) now.properties().get(AvroTypes.MEANING));
  }

  private static boolean isAlike(FieldDraft old, FieldDraft now) {
    Type before = AvroTypes.type(old.type());
    Type after = AvroTypes.type(now.type());
    return now.isInferred()
        || before == Type.ANY
        || before == after
        || (before.isNumber() && after == Type.INTEGER);
  }

  /** Whether the field can hold values of the column's type. Single values may still not fit. */
  private static boolean holds(Schema field, FieldDraft column, SchemaDerivation wanted) {
    Type type = AvroTypes.type(column.type());
    if (column.isInferred()) {
      AvroEncoder encoder = new AvroEncoder(true);
      boolean someFit =
          wanted.values(column).stream()
              .anyMatch(value -> value != null && encoder.fits(value, field));
      if (someFit) {
        return true;
      }
    }
    return type == Type.ANY
        || AvroTypes.present(field).stream().anyMatch(branch -> takes(AvroKind.of(branch), type));
  }

  private static boolean takes(AvroKind field, Type type) {
    return field.type() == type
        || (field.type().isNumber() && type.isNumber())
        || (field == AvroKind.STRING
            && EnumSet.of(Type.DATE, Type.TIME, Type.TIMESTAMP).contains(type));
  }

  private static boolean isRequired(Schema.Field field) {
    return !field.schema().isNullable() && FieldDraft.of(field).fallback() == null;
  }

  private static List<String> columns(SchemaDerivation wanted) {
    return wanted.fields().stream().map(FieldDraft::column).toList();
  }
}
