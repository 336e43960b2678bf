package io.refinery.connectors.protobuf;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumValueDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import io.refinery.connectors.ColumnValues;
import io.refinery.connectors.SchemaNames;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.schemas.InvalidSchemaException;
import io.refinery.schemas.ProtoFiles;
import io.refinery.schemas.ProtoPrinter;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes to one Protobuf file, which keep every field's number and never give one out twice. */
final class ProtoEdits {
  /** Reserving this name marks a message as a decimal. Not every client can import Confluent's. */
  static final String DECIMAL_MARK = "refinery_decimal";

  /** Objects with more names than this hold data in them, and are better off as a map. */
  private static final int MOST_FIELDS = 200;

  /** A source's producers go on from its last number, so a flow's own fields keep well clear. */
  private static final int FIRST_OWN_NUMBER = 1_000;

  private static final Map<String, String> IMPORTS =
      Map.of(
          ".google.protobuf.Timestamp", "google/protobuf/timestamp.proto",
          ".google.protobuf.Value", "google/protobuf/struct.proto",
          ".google.type.Date", "google/type/date.proto",
          ".google.type.TimeOfDay", "google/type/timeofday.proto");

  private final ProtoFile base;
  private final @Nullable ProtoFile source;
  private final FileDescriptorProto.Builder file;

  ProtoEdits(ProtoFile base, @Nullable ProtoFile source) {
    this.base = base;
    this.source = source;
    file = base.descriptor().toProto().toBuilder();
  }

  boolean hasChanged() {
    return !file.build().equals(base.descriptor().toProto());
  }

  /** The file as it now is, with the imports and references that its fields need. */
  ProtoFile result() {
    Map<String, SchemaText.Reference> references = new LinkedHashMap<>();
    base.text().references().forEach(each -> references.put(each.name(), each));
    file.build().getMessageTypeList().forEach(this::addImports);
    for (ProtoFile known : Stream.concat(Stream.of(base), Stream.ofNullable(source)).toList()) {
      known.text().allReferences().stream()
          .filter(each -> file.getDependencyList().contains(each.name()))
          .forEach(
              each ->
                  references.merge(
                      each.name(),
                      each,
                      (old, other) ->
                          other.subject().equals(old.subject()) && other.version() > old.version()
                              ? other
                              : old));
    }
    return new ProtoFile(
        new SchemaText(
            SchemaType.PROTOBUF,
            ProtoPrinter.print(file.build()),
            List.copyOf(references.values())));
  }

  private void addImports(DescriptorProto message) {
    message.getNestedTypeList().forEach(this::addImports);
    for (FieldDescriptorProto field : message.getFieldList()) {
      String name = field.hasTypeName() ? importOf(field.getTypeName()) : null;
      if (name != null && !file.getDependencyList().contains(name)) {
        file.addDependency(name);
      }
    }
  }

  /** The file that must be imported for a type, if another than this declares it. */
  private @Nullable String importOf(String typeName) {
    for (ProtoFile known : Stream.concat(Stream.of(base), Stream.ofNullable(source)).toList()) {
      FileDescriptor defining = known.definingFile(typeName.substring(1));
      if (defining != null) {
        return defining.equals(known.descriptor()) ? null : defining.getName();
      }
    }
    return IMPORTS.get(typeName);
  }

  /** Whether a field of the source's can stand in this file as it is. */
  boolean canCarry(ProtoField field) {
    String typeName = field.valueField().descriptor.toProto().getTypeName();
    return typeName.isEmpty()
        || base.definingFile(typeName.substring(1)) != null
        || importOf(typeName) != null;
  }

  /** Takes over the types and enum values that a newer version of the source's file has gained. */
  void adopt(FileDescriptorProto source) {
    FileDescriptorProto.Builder unsettled = source.toBuilder();
    unsettled.getMessageTypeBuilderList().forEach(ProtoEdits::unmark);
    FileDescriptorProto newer = unsettled.build();
    adoptMessages(
        newer.getMessageTypeList(), file.getMessageTypeBuilderList(), file::addMessageType);
    adoptEnums(newer.getEnumTypeList(), file.getEnumTypeBuilderList(), file::addEnumType);
  }

  /** A source that another flow writes has its marks, which say nothing of this target. */
  void unmarkAll() {
    file.getMessageTypeBuilderList().forEach(ProtoEdits::unmark);
  }

  private static void unmark(DescriptorProto.Builder message) {
    List<String> others =
        message.getReservedNameList().stream()
            .filter(name -> !name.equals(ProtoType.DERIVED))
            .toList();
    message
        .clearReservedName()
        .addAllReservedName(others)
        .getNestedTypeBuilderList()
        .forEach(ProtoEdits::unmark);
  }

  private static void adoptMessages(
      List<DescriptorProto> newer,
      List<DescriptorProto.Builder> own,
      Consumer<DescriptorProto> add) {
    Map<String, DescriptorProto.Builder> known = new HashMap<>();
    own.forEach(each -> known.put(each.getName(), each));
    for (DescriptorProto message : newer) {
      DescriptorProto.Builder same = known.get(message.getName());
      if (same != null) {
        adoptMessages(
            message.getNestedTypeList(), same.getNestedTypeBuilderList(), same::addNestedType);
        adoptEnums(message.getEnumTypeList(), same.getEnumTypeBuilderList(), same::addEnumType);
      } else if (!message.getOptions().getMapEntry()) {
        add.accept(message);
      }
    }
  }

  private static void adoptEnums(
      List<EnumDescriptorProto> newer,
      List<EnumDescriptorProto.Builder> own,
      Consumer<EnumDescriptorProto> add) {
    Map<String, EnumDescriptorProto.Builder> known = new HashMap<>();
    own.forEach(each -> known.put(each.getName(), each));
    for (EnumDescriptorProto type : newer) {
      EnumDescriptorProto.Builder same = known.get(type.getName());
      if (same == null) {
        add.accept(type);
        continue;
      }
      for (EnumValueDescriptorProto value : type.getValueList()) {
        if (same.getValueList().stream()
            .noneMatch(
                each ->
                    each.getName().equals(value.getName())
                        || each.getNumber() == value.getNumber())) {
          same.addValue(value);
        }
      }
    }
  }

  void addMessage(String name) {
    file.addMessageTypeBuilder().setName(name);
  }

  /** Copies a message into this file under a new name, which it gives in full. */
  String copy(ProtoType message) {
    String name = SchemaNames.claim(message.descriptor().getName() + "Refined", topNames());
    DescriptorProto.Builder copy =
        message.descriptor().toProto().toBuilder()
            .setName(name)
            .clearEnumType()
            .clearNestedType()
            .clearExtensionRange();
    // Its fields go on naming the types inside the original, but a map's entry has to be its own.
    for (ProtoField field : message.fields()) {
      if (field.isMap) {
        copy.addNestedType(field.messageType().descriptor().toProto());
      }
      copy.getFieldBuilder(field.index)
          .setProto3Optional(needsLabelForPresence(field) && field.oneof < 0);
    }
    file.addMessageType(copy);
    return fullName(name);
  }

  private boolean needsLabelForPresence(ProtoField field) {
    return field.hasPresence && field.message == null;
  }

  /** One of this file's messages, to be changed. */
  Message edit(ProtoType message) {
    return new Message(builder(message.descriptor()), message);
  }

  private DescriptorProto.Builder builder(Descriptor message) {
    return message.getContainingType() == null
        ? file.getMessageTypeBuilder(message.getIndex())
        : builder(message.getContainingType()).getNestedTypeBuilder(message.getIndex());
  }

  private Set<String> topNames() {
    Set<String> names = new HashSet<>();
    file.getMessageTypeList().forEach(each -> names.add(each.getName()));
    file.getEnumTypeList().forEach(each -> names.add(each.getName()));
    return names;
  }

  private String fullName(String name) {
    return (file.getPackage().isEmpty() ? "." : "." + file.getPackage() + ".") + name;
  }

  private String decimalType() {
    String name =
        file.getMessageTypeList().stream()
            .filter(each -> each.getReservedNameList().contains(DECIMAL_MARK))
            .map(DescriptorProto::getName)
            .findFirst()
            .orElse(null);
    if (name == null) {
      name = SchemaNames.claim("RefineryDecimal", topNames());
      file.addMessageTypeBuilder()
          .setName(name)
          .addReservedName(DECIMAL_MARK)
          .addField(scalar(FieldDescriptorProto.Type.TYPE_STRING).setName("value").setNumber(1));
    }
    return fullName(name);
  }

  private static FieldDescriptorProto.Builder scalar(FieldDescriptorProto.Type type) {
    return FieldDescriptorProto.newBuilder()
        .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL)
        .setType(type);
  }

  private static FieldDescriptorProto.Builder named(String typeName) {
    return scalar(FieldDescriptorProto.Type.TYPE_MESSAGE).setTypeName(typeName);
  }

  /** The changes to one message. */
  final class Message {
    private final DescriptorProto.Builder message;
    private final ProtoType type;

    private Message(DescriptorProto.Builder message, ProtoType type) {
      this.message = message;
      this.type = type;
    }

    void markDerived() {
      if (!message.getReservedNameList().contains(ProtoType.DERIVED)) {
        message.addReservedName(ProtoType.DERIVED);
      }
    }

    /** Its number is reserved, so that no later field is read in its place. */
    void remove(ProtoField field) {
      message.removeField(indexOf(field));
      message.addReservedRangeBuilder().setStart(field.number).setEnd(field.number + 1);
    }

    void rename(ProtoField field, String column) {
      // A map's entry is named after its field, and is found by the name that it had.
      name(message.getFieldBuilder(indexOf(field)).clearJsonName(), column);
    }

    void makeOptional(ProtoField field) {
      message
          .getFieldBuilder(indexOf(field))
          .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL)
          .setProto3Optional(field.message == null);
    }

    void setType(ProtoField field, FieldDescriptor.Type wider) {
      message.getFieldBuilder(indexOf(field)).setType(wider.toProto());
    }

    /** Has a field, or a map's values, hold another message. */
    void setMessage(ProtoField field, String typeName) {
      (field.isMap
              ? builder(field.messageType().descriptor()).getFieldBuilder(1)
              : message.getFieldBuilder(indexOf(field)))
          .setTypeName(typeName);
    }

    /** Adds a field of the source's, under its own number where that is free. */
    void carry(String column, ProtoField origin, ProtoType from) {
      FieldDescriptorProto.Builder field =
          origin.descriptor.toProto().toBuilder()
              .clearOneofIndex()
              .clearOptions()
              .clearJsonName()
              .clearDefaultValue();
      name(field, column);
      field.setNumber(
          isFree(origin.number) && type.numbersLike(from) ? origin.number : freeNumber(from));
      field.setProto3Optional(needsLabelForPresence(origin));
      if (origin.isRequired) {
        field.setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
      } else if (origin.isMap) {
        DescriptorProto entry = origin.messageType().descriptor().toProto();
        asMap(field, entry.getField(0).toBuilder(), entry.getField(1).toBuilder());
      }
      message.addField(field);
    }

    /** Adds a field that suits a column's values. A new message is left for its members to fill. */
    void add(ColumnValues column, @Nullable ProtoType from) {
      FieldDescriptorProto.Builder field =
          name(FieldDescriptorProto.newBuilder(), column.name()).setNumber(freeNumber(from));
      if (column.type() == Type.LIST) {
        field
            .mergeFrom(element(column.items(), field.getName()).build())
            .setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
      } else if (column.type() == Type.OBJECT && column.members().size() > MOST_FIELDS) {
        asMap(
            field,
            scalar(FieldDescriptorProto.Type.TYPE_STRING),
            element(column.mapValues(), field.getName()));
      } else {
        field
            .mergeFrom(single(column.type(), field.getName()).build())
            .setProto3Optional(!field.hasTypeName());
      }
      message.addField(field);
    }

    private void asMap(
        FieldDescriptorProto.Builder field,
        FieldDescriptorProto.Builder key,
        FieldDescriptorProto.Builder value) {
      DescriptorProto entry = ProtoFiles.mapEntry(field.getName(), key, value);
      message.addNestedType(entry);
      field
          .setLabel(FieldDescriptorProto.Label.LABEL_REPEATED)
          .setTypeName("." + type.name() + "." + entry.getName());
    }

    /** Only a Value can be null, or a list, inside a list or a map. */
    private FieldDescriptorProto.Builder element(ColumnValues items, String field) {
      return single(items.hasNull() ? Type.ANY : items.type(), field);
    }

    private FieldDescriptorProto.Builder single(@Nullable Type of, String field) {
      return switch (Objects.requireNonNullElse(of, Type.ANY)) {
        case STRING -> scalar(FieldDescriptorProto.Type.TYPE_STRING);
        case BOOLEAN -> scalar(FieldDescriptorProto.Type.TYPE_BOOL);
        case INTEGER -> scalar(FieldDescriptorProto.Type.TYPE_INT64);
        case DOUBLE -> scalar(FieldDescriptorProto.Type.TYPE_DOUBLE);
        case BYTES -> scalar(FieldDescriptorProto.Type.TYPE_BYTES);
        case DECIMAL -> named(decimalType());
        case DATE -> named(".google.type.Date");
        case TIME -> named(".google.type.TimeOfDay");
        case TIMESTAMP -> named(".google.protobuf.Timestamp");
        case LIST, ANY -> named(".google.protobuf.Value");
        case OBJECT -> {
          Set<String> taken = names();
          taken.add(field);
          String name = SchemaNames.claim(ProtoFiles.camelCase("_" + field), taken);
          message.addNestedTypeBuilder().setName(name);
          yield named("." + type.name() + "." + name);
        }
      };
    }

    /** A name that Protobuf cannot hold is made legal, and kept as the field's name in JSON. */
    private FieldDescriptorProto.Builder name(FieldDescriptorProto.Builder field, String column) {
      field.setName(SchemaNames.claim(column, names()));
      return SchemaNames.legal(column).equals(column) ? field : field.setJsonName(column);
    }

    private Set<String> names() {
      Set<String> names = new HashSet<>(message.getReservedNameList());
      message.getFieldOrBuilderList().forEach(each -> names.add(each.getName()));
      message.getNestedTypeOrBuilderList().forEach(each -> names.add(each.getName()));
      message.getEnumTypeOrBuilderList().forEach(each -> names.add(each.getName()));
      type.descriptor().getRealOneofs().forEach(each -> names.add(each.getName()));
      return names;
    }

    private int indexOf(ProtoField field) {
      return IntStream.range(0, message.getFieldCount())
          .filter(i -> message.getFieldOrBuilder(i).getNumber() == field.number)
          .findFirst()
          .orElseThrow();
    }

    private int freeNumber(@Nullable ProtoType from) {
      int last =
          message.getFieldOrBuilderList().stream()
              .mapToInt(each -> each.getNumber())
              .max()
              .orElse(0);
      int first = Math.max(last + 1, from != null && type.numbersLike(from) ? FIRST_OWN_NUMBER : 1);
      return IntStream.concat(
              IntStream.range(first, first + 2 * Limits.COLUMNS), IntStream.range(1, first))
          .filter(
              number ->
                  isFree(number)
                      && (from == null
                          || first < FIRST_OWN_NUMBER
                          || from.numbered(number) == null))
          .findFirst()
          .orElseThrow(() -> new InvalidSchemaException(type.name() + " has no field number left"));
    }

    private boolean isFree(int number) {
      boolean isProtobufsOwn = number >= 19_000 && number < 20_000;
      return !isProtobufsOwn
          && number < 1 << 29
          && !type.descriptor().isExtensionNumber(number)
          && message.getFieldOrBuilderList().stream().noneMatch(each -> each.getNumber() == number)
          && message.getReservedRangeList().stream()
              .noneMatch(each -> number >= each.getStart() && number < each.getEnd());
    }
  }
}
