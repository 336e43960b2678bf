package io.refinery.connectors.avro;

import io.refinery.connectors.SchemaNames;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;

/**
 * The type of a file's column inside which steps have changed something. What they left alone keeps
 * its source's type, and the rest is typed by its values.
 */
final class RevisedType {
  private RevisedType() {}

  /** The path is a full name that no other place in the schema has. */
  static Schema of(
      Schema source, Column column, TypeSketch sketch, String path, SchemaPurpose purpose) {
    if (column.carries() != null) {
      return sketch.hasNull() ? AvroTypes.orNull(source) : source;
    }
    List<Schema> branches = AvroTypes.present(source);
    Contents contents = column.contentsOrUnknown();
    Schema own = contents.revises() == null || branches.size() != 1 ? null : branches.get(0);
    Schema revised;
    if (own != null && AvroKind.of(own) == AvroKind.RECORD && sketch.holdsRecords()) {
      revised = record(own, contents, sketch, path, purpose);
    } else if (own != null && own.getType() == Schema.Type.ARRAY && sketch.holdsLists()) {
      revised =
          Schema.createArray(
              of(
                  own.getElementType(),
                  contents.itemOrAny(),
                  sketch.items(),
                  path + ".item",
                  purpose));
    } else if (own != null && own.getType() == Schema.Type.MAP && sketch.holdsRecords()) {
      revised = sketch.asMap().schema(path, purpose);
    } else {
      return AvroTypes.orNull(sketch.schema(path, purpose));
    }
    return source.isNullable() || sketch.hasNull() ? AvroTypes.orNull(revised) : revised;
  }

  /**
   * It keeps its name in a namespace of its own, as the source's record may be used elsewhere too.
   */
  private static Schema record(
      Schema source, Contents contents, TypeSketch sketch, String path, SchemaPurpose purpose) {
    Map<String, Column> members = new LinkedHashMap<>();
    contents.fields().forEach(field -> members.put(field.name(), field));
    sketch.memberNames().forEach(name -> members.putIfAbsent(name, new Column(name, Type.ANY)));
    Set<String> paths = new HashSet<>(Set.of("item", "value"));
    List<String> names = AvroNames.columns(source);
    List<FieldDraft> fields = new ArrayList<>();
    for (Column member : members.values()) {
      TypeSketch values = sketch.member(member);
      String place = path + "." + SchemaNames.claim(member.name(), paths);
      int position = names.indexOf(member.sourceField());
      Schema.Field field = position < 0 ? null : source.getFields().get(position);
      FieldDraft draft;
      if (field == null) {
        draft = FieldDraft.optional(member.name(), values.schema(place, purpose));
      } else if (member.carries() == null) {
        draft = FieldDraft.of(member.name(), of(field.schema(), member, values, place, purpose));
      } else {
        draft = FieldDraft.of(field).withType(of(field.schema(), member, values, place, purpose));
      }
      fields.add(
          (sketch.sometimesLacks(values) ? draft.withDefault() : draft)
              .holding(member.name(), member.description(), member.meaning()));
    }
    return Schema.createRecord(
        source.getName(), source.getDoc(), path, false, FieldDraft.build(fields, new HashSet<>()));
  }
}
