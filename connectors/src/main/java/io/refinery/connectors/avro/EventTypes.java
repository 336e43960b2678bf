package io.refinery.connectors.avro;

import io.refinery.connectors.RowEncoder;
import io.refinery.connectors.TargetRows;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A target's schema as a record for each of its event types, which several make a union. */
public final class EventTypes {
  private EventTypes() {}

  /** The schema for rows of one type, in a target that has none. */
  public static Schema derive(TargetRows rows, List<Schema> sources) {
    return derivation(rows, sources).schema(rows.description());
  }

  /** The target's schema with the record of these rows changed, or added, as they need. */
  public static SchemaRevision revise(Schema existing, TargetRows rows, List<Schema> sources) {
    SchemaDerivation wanted = derivation(rows, sources);
    List<Schema> branches = new ArrayList<>(AvroTypes.branches(existing));
    Schema own = recordFor(existing, rows.type());
    boolean isUntyped =
        own != null
            && SchemaDerivation.isDerived(own)
            && own.getProp(SchemaDerivation.TYPE) == null;
    if (own == null || (isUntyped && rows.isOneOfSeveral() && rows.type() != null)) {
      branches.add(wanted.schema(rows.description()));
      return new SchemaRevision(
          SchemaDerivation.reparsed(Schema.createUnion(branches)), List.of(), List.of());
    }
    SchemaRevision revised =
        rows.isEdit()
            ? SchemaRevision.of(own, wanted, rows.addsColumns())
            : new SchemaRevision(wanted.widen(own, rows.addsColumns()), List.of(), List.of());
    if (own.equals(existing)) {
      return revised;
    }
    branches.set(branches.indexOf(own), revised.schema());
    return new SchemaRevision(
        SchemaDerivation.reparsed(Schema.createUnion(branches)),
        revised.objections(),
        revised.leftOut());
  }

  /** Writes rows of one type. Null if the schema is Refinery's and has no record for them yet. */
  public static @Nullable RowEncoder encoder(
      Schema schema, @Nullable String type, boolean ignoresNewColumns) {
    Schema own = recordFor(schema, type);
    if (own == null || own.equals(schema)) {
      return own == null ? null : new AvroWriter(schema, ignoresNewColumns);
    }
    return new Branch(schema.getTypes().indexOf(own), new AvroWriter(own, ignoresNewColumns));
  }

  private record Branch(int index, AvroWriter record) implements RowEncoder {
    @Override
    public @Nullable Reject write(Row row, ByteSink out) {
      return record.write(row, out.putNumber(index));
    }

    @Override
    public @Nullable Failure writeValue(@Nullable Object value, ByteSink out) {
      return record.writeValue(value, out.putNumber(index));
    }
  }

  /** The whole of someone else's schema, where no name says which of its records is meant. */
  private static @Nullable Schema recordFor(Schema schema, @Nullable String type) {
    List<Schema> records = AvroTypes.records(schema);
    boolean isOwn = !records.isEmpty() && records.stream().allMatch(SchemaDerivation::isDerived);
    if (!schema.isUnion()
        && (!isOwn || type == null || schema.getProp(SchemaDerivation.TYPE) == null)) {
      return schema;
    } else if (isOwn) {
      return records.stream()
          .filter(each -> Objects.equals(each.getProp(SchemaDerivation.TYPE), type))
          .findFirst()
          .orElse(null);
    } else if (type == null) {
      return schema;
    }
    String name = TargetRows.fullName("", type);
    return Stream.concat(
            records.stream()
                .filter(
                    each -> each.getFullName().equals(name) || each.getAliases().contains(name)),
            records.stream().filter(each -> ("." + name).endsWith("." + each.getName())))
        .findFirst()
        .orElse(schema);
  }

  private static SchemaDerivation derivation(TargetRows rows, List<Schema> all) {
    List<Schema> sources =
        all.stream()
            .flatMap(each -> AvroTypes.records(each).stream())
            .filter(each -> rows.type() == null || each.getFullName().equals(rows.type()))
            .toList();
    return new SchemaDerivation(
        rows.name().replaceFirst("_value$", ""),
        rows.type(),
        rows.rowSchema(),
        rows.rows(),
        sources);
  }
}
