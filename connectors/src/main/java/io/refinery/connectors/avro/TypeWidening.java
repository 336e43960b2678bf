package io.refinery.connectors.avro;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/**
 * Widens a type so that it also holds another's values, in ways that leave old records readable.
 * Where there is no such way, the type stays as it is.
 */
final class TypeWidening {
  /** How far a type may change. A type of {@code null} may always become another. */
  enum Leeway {
    /** Someone else chose the type. */
    NONE,
    /** It follows a source's type: more symbols, more bits, more branches, null. */
    FOLLOW,
    /** It was inferred from values: integers may turn out to have fractions. */
    INFERRED
  }

  private final boolean addsFields;
  // A named type has one definition, however often it is used, and may hold itself.
  private final Map<String, Schema> named = new HashMap<>();

  TypeWidening(boolean addsFields) {
    this.addsFields = addsFields;
  }

  Schema widen(Schema type, Schema other, Leeway leeway) {
    if (type.equals(other)) {
      return type;
    }
    List<Schema> branches = new ArrayList<>(AvroTypes.branches(type));
    boolean unsettled = AvroTypes.present(type).isEmpty();
    for (Schema wanted : AvroTypes.branches(other)) {
      int index = counterpart(branches, wanted);
      if (index >= 0) {
        branches.set(index, widenBranch(branches.get(index), wanted, leeway));
      } else if (unsettled || mayAdd(wanted, type, other, leeway)) {
        branches.add(wanted);
      }
    }
    return AvroTypes.unionOf(branches);
  }

  /**
   * The fields of a record that also holds the wanted ones.
   *
   * @param fits tells the wanted fields for which the record's own will do as they are
   */
  List<Schema.Field> fields(
      Schema record,
      List<FieldDraft> wanted,
      Leeway leeway,
      BiPredicate<Schema.Field, FieldDraft> fits) {
    List<String> columns = wanted.stream().map(FieldDraft::column).toList();
    int[] positions = AvroNames.match(record, columns);
    List<Schema.Field> fields = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Schema.Field field : record.getFields()) {
      int position = positions[field.pos()];
      FieldDraft draft = FieldDraft.of(field);
      if (position == Shape.ABSENT) {
        draft = leeway == Leeway.FOLLOW ? draft.withDefault() : draft;
      } else if (!fits.test(field, wanted.get(position))) {
        Leeway own = addsFields && draft.isInferred() ? Leeway.INFERRED : leeway;
        draft = draft.withType(widen(field.schema(), wanted.get(position).type(), own));
      }
      Schema.Field kept = draft.named(field.name());
      field.aliases().forEach(kept::addAlias);
      fields.add(kept);
      taken.add(field.name());
    }
    if (addsFields) {
      Set<String> missing = new HashSet<>(AvroNames.unmatched(positions, columns));
      fields.addAll(
          FieldDraft.build(
              wanted.stream()
                  .filter(draft -> missing.contains(draft.column()))
                  .map(FieldDraft::withDefault)
                  .toList(),
              taken));
    }
    return fields;
  }

  /** A record like this one, whose fields are yet to be set. */
  static Schema emptied(Schema record) {
    Schema copy = Schema.createRecord(record.getFullName(), record.getDoc(), null, false);
    copy.addAllProps(record);
    record.getAliases().forEach(copy::addAlias);
    return copy;
  }

  private static boolean mayAdd(Schema wanted, Schema type, Schema other, Leeway leeway) {
    return switch (leeway) {
      case NONE -> false;
      case FOLLOW ->
          wanted.isNullable()
              || AvroTypes.present(type).stream()
                  .allMatch(branch -> counterpart(AvroTypes.branches(other), branch) >= 0);
      case INFERRED ->
          AvroKind.of(wanted).type().isNumber()
              && AvroTypes.present(type).stream()
                  .map(branch -> AvroKind.of(branch).type())
                  .filter(Type::isNumber)
                  .toList()
                  .equals(List.of(Type.INTEGER));
    };
  }

  /** The branch that is stored as the wanted one is, and so cannot stand beside it in a union. */
  private static int counterpart(List<Schema> branches, Schema wanted) {
    List<Integer> alike = new ArrayList<>();
    for (int index = 0; index < branches.size(); index++) {
      Schema branch = branches.get(index);
      if (branch.getFullName().equals(wanted.getFullName())) {
        return index;
      } else if (family(branch) == family(wanted)) {
        alike.add(index);
      }
    }
    // Among several named types, another name is another type. Alone, it is a new name for it.
    return alike.size() == 1 ? alike.get(0) : -1;
  }

  private static AvroKind family(Schema schema) {
    AvroKind kind = AvroKind.of(schema);
    return switch (kind) {
      case INT -> AvroKind.LONG;
      case FLOAT -> AvroKind.DOUBLE;
      case MAP -> AvroKind.RECORD;
      default -> kind;
    };
  }

  private Schema widenBranch(Schema type, Schema other, Leeway leeway) {
    if (type.getType() != other.getType()) {
      boolean narrow = AvroKind.of(type) == AvroKind.INT || AvroKind.of(type) == AvroKind.FLOAT;
      return narrow && leeway == Leeway.FOLLOW ? other : type;
    }
    return switch (type.getType()) {
      case ARRAY ->
          like(
              type,
              Schema.createArray(widen(type.getElementType(), other.getElementType(), leeway)));
      case MAP ->
          like(type, Schema.createMap(widen(type.getValueType(), other.getValueType(), leeway)));
      case ENUM -> leeway == Leeway.FOLLOW ? widenEnum(type, other) : type;
      case RECORD -> widenRecord(type, other, leeway);
      default -> type;
    };
  }

  private Schema widenEnum(Schema type, Schema other) {
    List<String> symbols =
        Stream.concat(type.getEnumSymbols().stream(), other.getEnumSymbols().stream())
            .distinct()
            .toList();
    return like(
        type,
        Schema.createEnum(type.getFullName(), type.getDoc(), null, symbols, type.getEnumDefault()));
  }

  private Schema widenRecord(Schema type, Schema other, Leeway leeway) {
    Schema wider = named.get(type.getFullName());
    if (wider == null) {
      wider = emptied(type);
      named.put(type.getFullName(), wider);
      List<FieldDraft> wanted = other.getFields().stream().map(FieldDraft::of).toList();
      wider.setFields(fields(type, wanted, leeway, (field, draft) -> false));
    }
    return wider;
  }

  private static Schema like(Schema original, Schema changed) {
    changed.addAllProps(original);
    return changed;
  }
}
