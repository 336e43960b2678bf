package io.refinery.connectors.avro;

import io.refinery.connectors.ColumnValues;
import io.refinery.connectors.SchemaNames;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.avro.Schema;

/** The type of a field inside which steps have changed something. The rest stays as it was. */
final class NestedTypes {
  private final Schema source;
  private final AvroEncoder encoder = new AvroEncoder(false);

  /** Takes the record that the field is in. */
  NestedTypes(Schema source) {
    this.source = source;
  }

  /** In how many places a type is used, the schema itself included. */
  static int occurrences(String fullName, Schema schema) {
    int found = 0;
    Set<String> seen = new HashSet<>();
    for (Deque<Schema> left = new ArrayDeque<>(List.of(schema)); !left.isEmpty(); ) {
      Schema next = left.pop();
      found += next.getFullName().equals(fullName) ? 1 : 0;
      switch (next.getType()) {
        case UNION -> left.addAll(next.getTypes());
        case ARRAY -> left.add(next.getElementType());
        case MAP -> left.add(next.getValueType());
        case RECORD ->
            next.getFields().stream()
                .limit(seen.add(next.getFullName()) ? Long.MAX_VALUE : 0)
                .forEach(field -> left.add(field.schema()));
        default -> {}
      }
    }
    return found;
  }

  /** The path is a full name that no other place in the schema has. */
  Schema revise(Schema type, ColumnValues place, String path) {
    if (place.column().carries() != null) {
      return type;
    }
    List<Schema> branches = new ArrayList<>();
    for (Schema branch : AvroTypes.branches(type)) {
      branches.add(reviseBranch(branch, type, place, path));
    }
    Schema revised = AvroTypes.unionOf(branches);
    if (!holds(revised, place)) {
      return AvroTypes.orNull(sketch(place, path));
    }
    return place.hasNull() ? AvroTypes.orNull(revised) : revised;
  }

  private Schema reviseBranch(Schema branch, Schema union, ColumnValues place, String path) {
    return switch (AvroKind.of(branch)) {
      case ARRAY ->
          Schema.createArray(revise(branch.getElementType(), place.items(), path + ".item"));
      case MAP ->
          Schema.createMap(revise(branch.getValueType(), place.mapValues(), path + ".value"));
      case RECORD -> {
        List<Schema> records = AvroTypes.records(union);
        List<Object> own =
            place.values().stream().filter(value -> isClosest(branch, records, value)).toList();
        yield reviseRecord(
            branch,
            place.with(own),
            records.size() > 1,
            records.size() > 1 ? path + "." + branch.getName() : path);
      }
      default -> branch;
    };
  }

  private static boolean isClosest(Schema record, List<Schema> all, Object value) {
    if (value instanceof UnionRecord named) {
      return named.name().equals(record.getFullName());
    }
    return value instanceof Map<?, ?> object
        && all.stream().allMatch(other -> likeness(other, object) <= likeness(record, object));
  }

  private static long likeness(Schema record, Map<?, ?> object) {
    return 2 * AvroNames.columns(record).stream().filter(object::containsKey).count()
        - record.getFields().size();
  }

  /** What the flow knows of a union's objects is of all its records together. */
  private Schema reviseRecord(
      Schema record, ColumnValues place, boolean isOneOfSeveral, String path) {
    if (!place.showsAllMembers() || (isOneOfSeveral && place.values().isEmpty())) {
      return record;
    }
    List<String> names = AvroNames.columns(record);
    Set<String> paths = new HashSet<>(Set.of("item", "value"));
    List<FieldDraft> drafts = new ArrayList<>();
    for (ColumnValues member : place.members()) {
      String inner = path + "." + SchemaNames.claim(member.name(), paths);
      int position = names.indexOf(member.origin());
      FieldDraft was = position < 0 ? null : FieldDraft.of(record.getFields().get(position));
      Schema type =
          was == null ? AvroTypes.orNull(sketch(member, inner)) : revise(was.type(), member, inner);
      drafts.add(
          was != null && type.equals(was.type())
              ? was.holding(member.name(), null, null)
              : FieldDraft.of(member.name(), type));
    }
    Schema revised = TypeWidening.emptied(record);
    revised.setFields(FieldDraft.build(drafts, new HashSet<>()));
    if (revised.equals(record)) {
      return record;
    }
    // A name has one definition, so a type that is also used elsewhere needs another.
    return occurrences(record.getFullName(), source) == 1
        ? revised
        : AvroTypes.record(path + "_record", drafts);
  }

  /** Whether it has a branch of each value's own type, which the value fits. */
  private boolean holds(Schema type, ColumnValues place) {
    Set<Type> held =
        AvroTypes.present(type).stream().map(AvroTypes::type).collect(Collectors.toSet());
    Predicate<Type> isHeld =
        given ->
            held.contains(given)
                || (given == Type.INTEGER && held.stream().anyMatch(Type::isNumber));
    if (place.values().isEmpty()) {
      return place.column().type() == Type.ANY
          || (isHeld.test(place.column().type())
              && AvroTypes.present(type).stream()
                  .noneMatch(
                      branch ->
                          AvroKind.of(branch) == AvroKind.ENUM
                              || AvroKind.of(branch) == AvroKind.UUID));
    }
    return place.values().stream()
        .allMatch(value -> isHeld.test(Values.typeOf(value)) && encoder.fits(value, type));
  }

  private static Schema sketch(ColumnValues place, String path) {
    return TypeSketch.of(place.column().type(), place.values()).schema(path, SchemaPurpose.STREAM);
  }
}
