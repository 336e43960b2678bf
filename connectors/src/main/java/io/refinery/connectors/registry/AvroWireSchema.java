package io.refinery.connectors.registry;

import io.refinery.connectors.RowEncoder;
import io.refinery.connectors.TargetRows;
import io.refinery.connectors.avro.AvroReader;
import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.avro.EventTypes;
import io.refinery.connectors.avro.SchemaDerivation;
import io.refinery.connectors.avro.SchemaRevision;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import io.refinery.schemas.InvalidSchemaException;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** An Avro schema, with any references spelt out. */
public final class AvroWireSchema implements WireSchema {
  private final Schema schema;
  private final AvroReader reader;

  public AvroWireSchema(Schema schema) {
    this.schema = schema;
    reader = new AvroReader(schema);
  }

  static AvroWireSchema parse(SchemaText text) {
    try {
      Schema.Parser parser = AvroTypes.parser();
      text.allReferences().stream()
          .map(each -> each.schema().text())
          .distinct()
          .forEach(parser::parse);
      return new AvroWireSchema(parser.parse(text.text()));
    } catch (RuntimeException | StackOverflowError invalid) {
      throw new InvalidSchemaException(String.valueOf(invalid.getMessage()));
    }
  }

  /** Those of these schemas that are Avro's. */
  public static List<Schema> among(List<WireSchema> schemas) {
    return schemas.stream()
        .flatMap(
            each -> Stream.ofNullable(each instanceof AvroWireSchema avro ? avro.schema : null))
        .toList();
  }

  public Schema schema() {
    return schema;
  }

  @Override
  public SchemaText text() {
    return new SchemaText(SchemaType.AVRO, schema.toString());
  }

  @Override
  public SchemaType type() {
    return SchemaType.AVRO;
  }

  @Override
  public Reading read(byte[] bytes, int from, JsonRowReader json) {
    return reader.read(bytes, from);
  }

  @Override
  public @Nullable Object value(byte[] bytes, int from) {
    return reader.value(bytes, from);
  }

  @Override
  public Map<String, RowSchema> types() {
    Map<String, RowSchema> types = new LinkedHashMap<>();
    AvroTypes.records(schema)
        .forEach(record -> types.put(record.getFullName(), AvroTypes.rowSchema(List.of(record))));
    return types;
  }

  @Override
  public @Nullable RowEncoder encoder(@Nullable String type, WriteRules rules) {
    return EventTypes.encoder(schema, type, rules.ignoresNewColumns());
  }

  @Override
  public boolean hasPlaceFor(TargetRows rows) {
    return true;
  }

  @Override
  public Revised revise(TargetRows rows, List<WireSchema> sources) {
    SchemaRevision revision = EventTypes.revise(schema, rows, among(sources));
    // Equality leaves docs out. A new description is worth a version only in Refinery's own.
    boolean isSame =
        schema.equals(revision.schema())
            && (!rows.isEdit()
                || !SchemaDerivation.isDerived(schema)
                || schema.toString().equals(revision.schema().toString()));
    return new Revised(
        isSame ? this : new AvroWireSchema(revision.schema()),
        revision.objections(),
        revision.leftOut());
  }

  @Override
  public List<String> listing(@Nullable String type) {
    return schema.getType() == Schema.Type.RECORD
        ? schema.getFields().stream()
            .map(field -> field.name() + " " + AvroTypes.describe(field.schema()))
            .toList()
        : List.of(
            AvroTypes.present(schema).stream()
                .map(Schema::getFullName)
                .collect(Collectors.joining(" or ")));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AvroWireSchema avro && schema.equals(avro.schema);
  }

  @Override
  public int hashCode() {
    return schema.hashCode();
  }

  @Override
  public String toString() {
    return schema.toString();
  }
}
