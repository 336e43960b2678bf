package io.refinery.schemas;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.ExtendElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.OptionElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import kotlin.ranges.IntRange;
import org.jspecify.annotations.Nullable;

/** Turns what Wire's parser reads into a descriptor, whose type names are not yet resolved. */
final class ProtoElements {
  private static final Set<String> SCALARS =
      Set.of(
          "double float int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed32 sfixed64 bool string bytes"
              .split(" ", -1));

  private final boolean isProto3;

  private ProtoElements(boolean isProto3) {
    this.isProto3 = isProto3;
  }

  static FileDescriptorProto parse(String name, String text) {
    ProtoFileElement file = ProtoParser.Companion.parse(Location.get(name), text);
    ProtoElements elements = new ProtoElements(file.getSyntax() == Syntax.PROTO_3);
    FileDescriptorProto.Builder out = FileDescriptorProto.newBuilder();
    if (elements.isProto3) {
      out.setSyntax("proto3");
    }
    if (file.getPackageName() != null) {
      out.setPackage(file.getPackageName());
    }
    out.addAllDependency(file.getImports()).addAllDependency(file.getWeakImports());
    for (String imported : file.getPublicImports()) {
      out.addPublicDependency(out.getDependencyCount()).addDependency(imported);
    }
    setOptions(file.getOptions(), out::getOptionsBuilder);
    elements.addTypes(file.getTypes(), out::addMessageType, out::addEnumType);
    for (ExtendElement extend : file.getExtendDeclarations()) {
      extend
          .getFields()
          .forEach(
              field ->
                  out.addExtension(
                      elements.field(field).clearProto3Optional().setExtendee(extend.getName())));
    }
    return out.build();
  }

  private void addTypes(
      List<TypeElement> types,
      Consumer<DescriptorProto> messages,
      Consumer<EnumDescriptorProto> enums) {
    for (TypeElement type : types) {
      if (type instanceof MessageElement message) {
        messages.accept(message(message));
      } else {
        enums.accept(enumeration((EnumElement) type));
      }
    }
  }

  private DescriptorProto message(MessageElement message) {
    DescriptorProto.Builder out = DescriptorProto.newBuilder().setName(message.getName());
    setOptions(message.getOptions(), out::getOptionsBuilder);
    // Message indexes count the declared types, so the entries of maps come after those.
    addTypes(message.getNestedTypes(), out::addNestedType, out::addEnumType);
    Map<FieldElement, Integer> oneofs = new HashMap<>();
    for (OneOfElement oneof : message.getOneOfs()) {
      oneof.getFields().forEach(field -> oneofs.put(field, out.getOneofDeclCount()));
      out.addOneofDeclBuilder().setName(oneof.getName());
    }
    if (!message.getGroups().isEmpty()
        || message.getOneOfs().stream().anyMatch(each -> !each.getGroups().isEmpty())) {
      throw new InvalidSchemaException(message.getName() + " has a group; use a nested message");
    }
    List<FieldElement> fields = new ArrayList<>(message.getFields());
    fields.addAll(oneofs.keySet());
    fields.sort(
        Comparator.comparingInt((FieldElement field) -> field.getLocation().getLine())
            .thenComparingInt(field -> field.getLocation().getColumn()));
    for (FieldElement element : fields) {
      FieldDescriptorProto.Builder field = field(element);
      if (element.getType().startsWith("map<")) {
        String[] types = element.getType().replaceAll("^map<|[\\s>]", "").split(",", 2);
        DescriptorProto entry =
            ProtoFiles.mapEntry(field.getName(), typed(types[0]), typed(types[1]));
        out.addNestedType(entry);
        field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED).setTypeName(entry.getName());
      } else if (oneofs.containsKey(element)) {
        field.setOneofIndex(oneofs.get(element));
      } else if (field.getProto3Optional()) {
        field.setOneofIndex(out.getOneofDeclCount());
        out.addOneofDeclBuilder().setName("_" + field.getName());
      }
      out.addField(field);
    }
    for (Object value :
        message.getReserveds().stream().flatMap(each -> each.getValues().stream()).toList()) {
      if (value instanceof String name) {
        out.addReservedName(name);
      } else {
        out.addReservedRangeBuilder()
            .setStart(range(value).getFirst())
            .setEnd(range(value).getLast() + 1);
      }
    }
    for (Object value :
        message.getExtensions().stream().flatMap(each -> each.getValues().stream()).toList()) {
      out.addExtensionRangeBuilder()
          .setStart(range(value).getFirst())
          .setEnd(range(value).getLast() + 1);
    }
    return out.build();
  }

  private static IntRange range(Object value) {
    return value instanceof Integer number ? new IntRange(number, number) : (IntRange) value;
  }

  private FieldDescriptorProto.Builder field(FieldElement field) {
    FieldDescriptorProto.Builder out =
        typed(field.getType()).setName(field.getName()).setNumber(field.getTag());
    if (field.getLabel() == Field.Label.REPEATED) {
      out.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
    } else if (field.getLabel() == Field.Label.REQUIRED) {
      out.setLabel(FieldDescriptorProto.Label.LABEL_REQUIRED);
    } else if (field.getLabel() == Field.Label.OPTIONAL && isProto3) {
      out.setProto3Optional(true);
    }
    if (field.getDefaultValue() != null) {
      out.setDefaultValue(field.getDefaultValue());
    }
    if (field.getJsonName() != null) {
      out.setJsonName(field.getJsonName());
    }
    setOptions(field.getOptions(), out::getOptionsBuilder);
    return out;
  }

  private static FieldDescriptorProto.Builder typed(String type) {
    FieldDescriptorProto.Builder out =
        FieldDescriptorProto.newBuilder().setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
    return SCALARS.contains(type)
        ? out.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
        : out.setTypeName(type);
  }

  private static EnumDescriptorProto enumeration(EnumElement element) {
    EnumDescriptorProto.Builder out = EnumDescriptorProto.newBuilder().setName(element.getName());
    setOptions(element.getOptions(), out::getOptionsBuilder);
    element
        .getConstants()
        .forEach(each -> out.addValueBuilder().setName(each.getName()).setNumber(each.getTag()));
    return out.build();
  }

  /** Protobuf's own options are set. Any other is kept as its text, to be printed again. */
  private static void setOptions(List<OptionElement> options, Supplier<Message.Builder> target) {
    for (OptionElement option : options) {
      Message.Builder out = target.get();
      Descriptor known = out.getDescriptorForType();
      FieldDescriptor field =
          option.isParenthesized() ? null : known.findFieldByName(option.getName());
      Object value =
          field == null || field.isRepeated() ? null : valueOf(field, option.getValue().toString());
      if (value == null) {
        out.addRepeatedField(
            known.findFieldByName("uninterpreted_option"),
            UninterpretedOption.newBuilder().setAggregateValue(option.toSchema()).build());
      } else {
        out.setField(field, value);
      }
    }
  }

  private static @Nullable Object valueOf(FieldDescriptor option, String text) {
    return switch (option.getJavaType()) {
      case BOOLEAN -> Boolean.valueOf(text);
      case STRING -> text;
      case ENUM -> option.getEnumType().findValueByName(text);
      default -> null;
    };
  }
}
