package io.refinery.connectors.avro;

import io.refinery.connectors.SchemaNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A field that has no record yet, and so no name of Avro's.
 *
 * @param column the column that it holds
 * @param fallback its default as Avro's API spells it, if it has one
 */
public record FieldDraft(
    String column,
    Schema type,
    @Nullable String doc,
    @Nullable Object fallback,
    Map<String, Object> properties) {
  /** Marks a field whose type rests on nothing but the values that had been seen. */
  static final String INFERRED = "refinery.inferred";

  static FieldDraft of(Schema.Field field) {
    Map<String, Object> properties = new LinkedHashMap<>(field.getObjectProps());
    properties.remove(AvroNames.ORIGINAL);
    return new FieldDraft(
        AvroNames.column(field), field.schema(), field.doc(), validDefault(field), properties);
  }

  /** A field that has a default only if it may be null. */
  public static FieldDraft of(String column, Schema type) {
    FieldDraft draft = new FieldDraft(column, type, null, null, Map.of());
    return type.isNullable() ? draft.withDefault() : draft;
  }

  static FieldDraft optional(String column, Schema type) {
    return new FieldDraft(column, type, null, null, Map.of()).withDefault();
  }

  /** Gives a record its fields. Names that are legal as they stand are not taken by others. */
  static List<Schema.Field> build(List<FieldDraft> drafts, Set<String> taken) {
    List<Boolean> kept =
        drafts.stream()
            .map(
                draft ->
                    SchemaNames.legal(draft.column).equals(draft.column) && taken.add(draft.column))
            .toList();
    List<Schema.Field> fields = new ArrayList<>();
    for (FieldDraft draft : drafts) {
      fields.add(
          draft.named(
              kept.get(fields.size()) ? draft.column : SchemaNames.claim(draft.column, taken)));
    }
    return fields;
  }

  Schema.Field named(String name) {
    Schema.Field field = new Schema.Field(name, defaultFirst(), doc, fallback);
    properties.forEach(field::addProp);
    if (!name.equals(column)) {
      field.addProp(AvroNames.ORIGINAL, column);
    }
    return field;
  }

  FieldDraft withType(Schema newType) {
    return new FieldDraft(column, newType, doc, fallback, properties);
  }

  FieldDraft with(String property, Object value) {
    Map<String, Object> more = new LinkedHashMap<>(properties);
    more.put(property, value);
    return new FieldDraft(column, type, doc, fallback, more);
  }

  /** This field as one that records may lack: with its own default, or else with null. */
  FieldDraft withDefault() {
    return fallback != null
        ? this
        : new FieldDraft(
            column, AvroTypes.orNull(type), doc, JsonProperties.NULL_VALUE, properties);
  }

  /** This field for a column, with whatever description and meaning that has. */
  public FieldDraft holding(String name, @Nullable String description, @Nullable String meaning) {
    FieldDraft held =
        new FieldDraft(name, type, description == null ? doc : description, fallback, properties);
    return meaning == null ? held : held.with(AvroTypes.MEANING, meaning);
  }

  boolean isInferred() {
    return properties.containsKey(INFERRED);
  }

  /** Before Avro 1.12, a union's default had to be of its first branch. */
  private Schema defaultFirst() {
    if (fallback == null || !type.isUnion()) {
      return type;
    }
    boolean nullFirst = fallback instanceof JsonProperties.Null;
    Schema first = type.getTypes().get(0);
    return first.isNullable() == nullFirst
        ? type
        : Schema.createUnion(
            type.getTypes().stream()
                .sorted(Comparator.comparing(branch -> branch.isNullable() != nullFirst))
                .toList());
  }

  /** Registries accept defaults that do not fit their fields. Those count as none. */
  private static @Nullable Object validDefault(Schema.Field field) {
    try {
      return new Schema.Field(field, field.schema()).defaultVal();
    } catch (AvroRuntimeException invalid) {
      return null;
    }
  }
}
