package io.refinery.connectors.protobuf;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import io.refinery.connectors.ColumnValues;
import io.refinery.connectors.SchemaObjection;
import io.refinery.connectors.TargetRows;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.RowSchema;
import io.refinery.schemas.InvalidSchemaException;
import io.refinery.schemas.ProtoPrinter;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The Protobuf schema that a flow's rows call for: the target's own, or else the source's, changed
 * no further than they need. Each round changes what it can, and the next sees the result.
 */
public final class ProtoRevision {
  /** How far a message may change. */
  private enum Leeway {
    /** It only gains fields. */
    GROW,
    /** It is Refinery's, and follows an edit of its flow. */
    FOLLOW,
    /** No row has been written with it, so it is cut to fit. */
    FIRST
  }

  private final TargetRows rows;
  private final @Nullable ProtoType source;
  private final String name;
  private final List<ColumnValues> columns;
  private final Set<List<String>> retyped = new HashSet<>();
  private final Set<SchemaObjection> objections = new LinkedHashSet<>();
  private final List<String> leftOut = new ArrayList<>();
  private final Set<ProtoType> editedInRound = new HashSet<>();
  private final Leeway leeway;
  private final boolean isOwn;
  private ProtoFile file;
  private ProtoEdits edits;

  /**
   * Works it out, or throws an {@link InvalidSchemaException}.
   *
   * @param source the message that the rows were read as, if they were
   */
  public ProtoRevision(@Nullable ProtoFile existing, TargetRows rows, @Nullable ProtoType source) {
    this.rows = rows;
    this.source = source;
    columns = ColumnValues.of(rows.rowSchema(), rows.rows());
    isOwn = existing == null || existing.isDerived();
    String wanted = rows.fullName();
    file =
        existing != null ? existing : source != null ? source.file() : emptyFile(packageOf(wanted));
    edits = new ProtoEdits(file, source == null ? null : source.file());
    if (existing == null && source != null) {
      edits.unmarkAll();
    } else if (isOwn && source != null && hasPackageOf(source.file(), file)) {
      edits.adopt(source.file().descriptor().toProto());
    } else if (isOwn
        && file.named(wanted) == null
        && (existing == null || (rows.type() != null && hasPlaceFor(file, rows)))) {
      edits.addMessage(wanted.substring(wanted.lastIndexOf('.') + 1));
    }
    finishRound();
    ProtoType message = file.messageFor(wanted);
    if (message == null) {
      throw new InvalidSchemaException("it has no message");
    }
    name = message.name();
    leeway =
        !isOwn
            ? Leeway.GROW
            : !message.isDerived() ? Leeway.FIRST : rows.isEdit() ? Leeway.FOLLOW : Leeway.GROW;
    boolean isComplete =
        rows.rowSchema().isClosed() || (leeway == Leeway.FIRST && !rows.rows().isEmpty());
    int rounds = 0;
    do {
      objections.clear();
      leftOut.clear();
      revise(Objects.requireNonNull(file.named(name)), columns, source, isComplete, "");
    } while (finishRound() && ++rounds < 2 * Limits.NESTING);
  }

  /** Whether rows of this type belong in the file. One of Refinery's holds a single package. */
  public static boolean hasPlaceFor(ProtoFile file, TargetRows rows) {
    if (!file.isDerived() || rows.type() == null || file.named(rows.fullName()) != null) {
      return true;
    }
    ProtoType source =
        rows.rows().isEmpty() ? null : ProtoType.writerOf(rows.rows().get(0).fields());
    return source == null
        ? packageOf(rows.fullName()).equals(file.descriptor().getPackage())
        : hasPackageOf(source.file(), file);
  }

  public ProtoFile file() {
    return file;
  }

  /** Why the flow cannot write there. */
  public List<SchemaObjection> objections() {
    return List.copyOf(objections);
  }

  /** The columns that the schema has no field for. */
  public List<String> leftOut() {
    return List.copyOf(leftOut);
  }

  private boolean finishRound() {
    boolean hasChanged = edits.hasChanged();
    file = hasChanged ? edits.result() : file;
    edits = new ProtoEdits(file, source == null ? null : source.file());
    editedInRound.clear();
    return hasChanged;
  }

  /** False if the message must change, but is not this place's alone to change. */
  private boolean revise(
      ProtoType message,
      List<ColumnValues> members,
      @Nullable ProtoType from,
      boolean isComplete,
      String path) {
    if (editedInRound.contains(message)) {
      return true;
    }
    Changes changes = new Changes(message, from, path);
    @Nullable ProtoField[] matched =
        message.match(members.stream().map(ColumnValues::name).toList());
    Set<ProtoField> unused = new LinkedHashSet<>(message.fields());
    Arrays.stream(matched).forEach(unused::remove);
    boolean drops =
        isComplete
            && (leeway == Leeway.FIRST
                || (leeway == Leeway.FOLLOW && (path.isEmpty() || from != null)));
    for (int i = 0; i < matched.length; i++) {
      ProtoField field = matched[i];
      if (field == null) {
        changes.place(members.get(i), drops ? unused : new HashSet<>());
      } else {
        changes.keep(members.get(i), field);
      }
    }
    for (ProtoField field : unused) {
      if (drops) {
        changes.alter(edit -> edit.remove(field));
      } else if (field.isRequired
          && path.isEmpty()
          && rows.rowSchema().extent() != RowSchema.Extent.OPEN) {
        objections.add(SchemaObjection.lacking(field.column));
      }
    }
    if (leeway == Leeway.FIRST && path.isEmpty() && !message.isDerived()) {
      changes.all.add(ProtoEdits.Message::markDerived);
    }
    if (changes.all.isEmpty()) {
      return true;
    } else if (!message.descriptor().getFile().equals(file.descriptor())
        || (changes.alters && !path.isEmpty() && isShared(message))) {
      return false;
    }
    editedInRound.add(message);
    changes.all.forEach(change -> change.accept(edits.edit(message)));
    return true;
  }

  private boolean isShared(ProtoType message) {
    return message.name().equals(name)
        || file.messages().stream()
                .flatMap(each -> each.fields().stream())
                .filter(field -> message.equals(field.message))
                .count()
            > 1;
  }

  /** What one message needs. */
  private final class Changes {
    final List<Consumer<ProtoEdits.Message>> all = new ArrayList<>();

    /** Whether any does more than add a field, and so would disturb the message's other users. */
    boolean alters;

    private final ProtoType message;
    private final @Nullable ProtoType from;
    private final String path;

    Changes(ProtoType message, @Nullable ProtoType from, String path) {
      this.message = message;
      this.from = from;
      this.path = path;
    }

    void alter(Consumer<ProtoEdits.Message> change) {
      alters = true;
      all.add(change);
    }

    /** For a column that has no field. One that was renamed takes over its former field. */
    void place(ColumnValues column, Set<ProtoField> spare) {
      ProtoField origin = originOf(column);
      ProtoField former = origin == null ? null : message.numbered(origin.number);
      if (origin != null && former != null && former.type == origin.type && spare.remove(former)) {
        alter(edit -> edit.rename(former, column.name()));
      } else if (!rows.addsColumns() && leeway != Leeway.FIRST) {
        if (path.isEmpty()) {
          leftOut.add(column.name());
        }
      } else if (origin != null
          && from != null
          && edits.canCarry(origin)
          && holds(origin, column, true)) {
        all.add(edit -> edit.carry(column.name(), origin, from));
      } else if (column.type() != null
          && (column.type() != Type.LIST
              || column.items().type() != null
              || column.items().hasNull())) {
        all.add(edit -> edit.add(column, from));
      }
    }

    void keep(ColumnValues column, ProtoField field) {
      ProtoField origin = originOf(column);
      if (isOwn && origin != null && isWidened(field, origin)) {
        all.add(edit -> edit.setType(field, origin.type));
      } else if (leeway != Leeway.GROW
          && !holds(field, column, leeway == Leeway.FIRST || column.isWritten())
          && retyped.add(List.of(message.name(), field.column))) {
        // Another type gets another number, so that no reader misreads it.
        alter(edit -> edit.remove(field));
        all.add(edit -> edit.add(column, from));
      } else if (!holds(field, column, false)) {
        objections.add(
            SchemaObjection.mistyped(
                path + field.column,
                field.describe(),
                Objects.requireNonNullElse(column.type(), Type.ANY)));
      } else if (leeway == Leeway.FIRST
          && cannotBeNull(field)
          && (column.hasNull() || (column.isWritten() && path.isEmpty()))) {
        alter(edit -> edit.makeOptional(field));
      } else {
        descend(column, field, origin);
      }
    }

    private void descend(ColumnValues column, ProtoField field, @Nullable ProtoField origin) {
      ProtoType inner = field.valueField().plainMessage();
      ColumnValues objects = inside(field, column);
      if (inner != null
          && objects.showsAllMembers()
          && !revise(
              inner,
              objects.members(),
              origin == null ? null : origin.valueField().plainMessage(),
              true,
              path + field.column + ".")
          && isOwn) {
        alter(edit -> edit.setMessage(field, edits.copy(inner)));
      }
    }

    private @Nullable ProtoField originOf(ColumnValues column) {
      return from == null ? null : from.column(column.origin());
    }
  }

  private static boolean cannotBeNull(ProtoField field) {
    return field.isRequired || (!field.hasPresence && !field.isList && !field.isMap);
  }

  private static boolean isWidened(ProtoField field, ProtoField origin) {
    return field.type.name().endsWith("INT32")
        && origin.type.name().equals(field.type.name().replace("32", "64"));
  }

  private static ColumnValues inside(ProtoField field, ColumnValues column) {
    return field.isMap ? column.mapValues() : field.isList ? column.items() : column;
  }

  /**
   * Whether the field can hold values of the column's type.
   *
   * @param exactly whether each must fit, and read back as the type that it is
   */
  private static boolean holds(ProtoField field, ColumnValues column, boolean exactly) {
    if (column.type() != null
        && (field.isMap || field.isList)
        && column.type() != (field.isMap ? Type.OBJECT : Type.LIST)) {
      return false;
    }
    ProtoField one = field.valueField();
    ColumnValues items = inside(field, column);
    Type given = items.type();
    Type held = one.itemType();
    if (given == null || held == Type.ANY) {
      return true;
    } else if (held == Type.OBJECT || given == Type.OBJECT) {
      return held == given
          || items.values().stream().anyMatch(value -> ProtoEncoder.fits(value, one));
    } else if (exactly) {
      return (held == given || (held.isNumber() && given == Type.INTEGER))
          && items.values().stream().allMatch(value -> ProtoEncoder.fits(value, one));
    }
    return held == given
        || (held.isNumber() && given.isNumber())
        || (held == Type.STRING
            && (given == Type.DATE || given == Type.TIME || given == Type.TIMESTAMP))
        || (items.column().type() == Type.ANY
            && items.values().stream().anyMatch(value -> ProtoEncoder.fits(value, one)));
  }

  private static boolean hasPackageOf(ProtoFile one, ProtoFile other) {
    return one.descriptor().getPackage().equals(other.descriptor().getPackage());
  }

  private static String packageOf(String fullName) {
    return fullName.substring(0, Math.max(0, fullName.lastIndexOf('.')));
  }

  private static ProtoFile emptyFile(String packageName) {
    return new ProtoFile(
        new SchemaText(
            SchemaType.PROTOBUF,
            ProtoPrinter.print(
                FileDescriptorProto.newBuilder()
                    .setSyntax("proto3")
                    .setPackage(packageName)
                    .build())));
  }
}
