package io.refinery.connectors.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.refinery.connectors.SchemaNames;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.RecordType;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Text;
import io.refinery.schemas.ProtoFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A message type, with its fields as columns. */
public final class ProtoType implements RecordType {
  /** Reserving this name marks a message that Refinery made, as registries drop comments. */
  static final String DERIVED = "refinery_derived";

  private static final int LOW_NUMBERS = 64;

  private final ProtoFile file;
  private final Descriptor descriptor;
  private final @Nullable WellKnownType wellKnown;
  private final List<ProtoField> fields = new ArrayList<>();
  private final @Nullable ProtoField[] byLowNumber = new ProtoField[LOW_NUMBERS];
  private final Map<String, ProtoField> byColumn = new HashMap<>();
  private final Map<String, ProtoField> byLooseName = new HashMap<>();
  private Shape shape = Shape.EMPTY;

  ProtoType(ProtoFile file, Descriptor descriptor) {
    this.file = file;
    this.descriptor = descriptor;
    wellKnown = WellKnownType.of(descriptor);
  }

  /** Messages may hold each other, so their fields are made once all of them are there. */
  void link(Map<Descriptor, ProtoType> types) {
    for (FieldDescriptor each : descriptor.getFields()) {
      // A name that Protobuf cannot hold is kept as the field's name in JSON.
      String json = each.getJsonName();
      boolean isRenamed =
          !json.equals(SchemaNames.legal(json))
              && each.getName().startsWith(SchemaNames.legal(json))
              && !byColumn.containsKey(json)
              && isInDerived(descriptor);
      ProtoField field =
          new ProtoField(
              each,
              isRenamed ? json : each.getName(),
              each.getType() == FieldDescriptor.Type.MESSAGE
                  ? types.get(each.getMessageType())
                  : null);
      fields.add(field);
      byColumn.put(field.column, field);
      byLooseName.putIfAbsent(Text.fold(each.getName()), field);
      if (field.number < LOW_NUMBERS) {
        byLowNumber[field.number] = field;
      }
    }
    fields.forEach(
        field -> byLooseName.putIfAbsent(Text.fold(field.descriptor.getJsonName()), field));
    shape = Shape.of(fields.stream().map(field -> field.column).toList());
  }

  private static boolean isInDerived(Descriptor message) {
    return ProtoFiles.messages(message.getFile()).stream()
        .anyMatch(each -> each.isReservedName(DERIVED));
  }

  /** The type with which a record was written, if it is Protobuf. */
  public static @Nullable ProtoType writerOf(@Nullable Fields record) {
    return record instanceof ProtoFields fields ? fields.type() : null;
  }

  @Override
  public String name() {
    return descriptor.getFullName();
  }

  public ProtoFile file() {
    return file;
  }

  public RowSchema rowSchema() {
    return new RowSchema(
        columns(new HashSet<>(), new int[] {Limits.COLUMNS}), RowSchema.Extent.NAMED);
  }

  /** The fields with their types and numbers, in a line. */
  public List<String> listing() {
    return fields.stream()
        .map(field -> field.descriptor.getName() + " " + field.describe() + " = " + field.number)
        .toList();
  }

  /** A type inside itself is left unopened, and so is all past so many fields. */
  private List<Column> columns(Set<ProtoType> enclosing, int[] room) {
    enclosing.add(this);
    room[0] -= fields.size();
    List<Column> columns = new ArrayList<>();
    for (ProtoField field : fields) {
      Column one =
          new Column(field.column, field.isMap ? Type.OBJECT : field.itemType())
              .carrying(field.column);
      ProtoType inner = field.plainMessage();
      if (inner != null && room[0] > 0 && !enclosing.contains(inner)) {
        one =
            one.holding(Contents.ofFields(inner.columns(enclosing, room), RowSchema.Extent.NAMED));
      }
      columns.add(
          field.isList
              ? new Column(field.column, Type.LIST)
                  .carrying(field.column)
                  .holding(Contents.ofItems(one))
              : one);
    }
    enclosing.remove(this);
    return columns;
  }

  Descriptor descriptor() {
    return descriptor;
  }

  /** Whether Refinery has settled it for a target. */
  public boolean isDerived() {
    return descriptor.isReservedName(DERIVED);
  }

  @Nullable WellKnownType wellKnown() {
    return wellKnown;
  }

  Shape shape() {
    return shape;
  }

  List<ProtoField> fields() {
    return fields;
  }

  @Nullable ProtoField numbered(int number) {
    if (number < LOW_NUMBERS) {
      return byLowNumber[number];
    }
    FieldDescriptor found = descriptor.findFieldByNumber(number);
    return found == null ? null : fields.get(found.getIndex());
  }

  @Nullable ProtoField column(@Nullable Object name) {
    return byColumn.get(name);
  }

  /**
   * For each name, the field that holds it. Exact names pair up first, then those that differ in
   * case, were made legal, or are the field's name in JSON.
   */
  @Nullable ProtoField[] match(Collection<?> names) {
    @Nullable ProtoField[] matched = new ProtoField[names.size()];
    boolean[] taken = new boolean[fields.size()];
    for (boolean loosely : new boolean[] {false, true}) {
      int at = 0;
      for (Object name : names) {
        ProtoField field =
            matched[at] != null ? null : loosely ? loose((String) name) : byColumn.get(name);
        if (field != null && !taken[field.index]) {
          taken[field.index] = true;
          matched[at] = field;
        }
        at++;
      }
    }
    return matched;
  }

  private @Nullable ProtoField loose(String name) {
    return byLooseName.getOrDefault(
        Text.fold(name), byLooseName.get(Text.fold(SchemaNames.legal(name))));
  }

  /** Whether a field's number means the same here as there, so that unknown fields may go along. */
  boolean numbersLike(ProtoType other) {
    int same = 0;
    int different = 0;
    for (ProtoField field : fields) {
      ProtoField namesake = other.column(field.column);
      same += namesake != null && namesake.number == field.number ? 1 : 0;
      different += namesake != null && namesake.number != field.number ? 1 : 0;
    }
    return same > different
        || (different == 0 && name().equals(other.name()))
        || (isDerived() && name().equals(other.name()));
  }
}
