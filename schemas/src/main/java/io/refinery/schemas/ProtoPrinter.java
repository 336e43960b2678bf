package io.refinery.schemas;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Prints a descriptor as {@code .proto} text, without comments and services. */
public final class ProtoPrinter {
  private final StringBuilder out = new StringBuilder();
  private final boolean isProto3;
  private int depth;

  private ProtoPrinter(boolean isProto3) {
    this.isProto3 = isProto3;
  }

  public static String print(FileDescriptorProto file) {
    ProtoPrinter printer = new ProtoPrinter(file.getSyntax().equals("proto3"));
    printer.file(file);
    return printer.out.toString();
  }

  /** A field's type as the text gives it, such as {@code int32} or {@code .shop.Order}. */
  public static String typeOf(FieldDescriptorProto field) {
    return field.hasTypeName()
        ? field.getTypeName()
        : field.getType().name().substring("TYPE_".length()).toLowerCase(Locale.ROOT);
  }

  private void file(FileDescriptorProto file) {
    line("syntax = \"" + (isProto3 ? "proto3" : "proto2") + "\";");
    if (!file.getPackage().isEmpty()) {
      line("package " + file.getPackage() + ";");
    }
    IntStream.range(0, file.getDependencyCount())
        .mapToObj(
            i ->
                "import "
                    + (file.getPublicDependencyList().contains(i) ? "public " : "")
                    + quote(file.getDependency(i))
                    + ";")
        .sorted()
        .forEach(this::line);
    declare(file.getOptions());
    file.getMessageTypeList().forEach(this::message);
    file.getEnumTypeList().forEach(this::enumeration);
    for (FieldDescriptorProto extension : file.getExtensionList()) {
      block(
          "extend " + extension.getExtendee(),
          () -> field(label(extension) + typeOf(extension), extension));
    }
  }

  private void message(DescriptorProto message) {
    block(
        "message " + message.getName(),
        () -> {
          declare(message.getOptions());
          message
              .getReservedRangeList()
              .forEach(each -> line("reserved " + range(each.getStart(), each.getEnd())));
          message.getReservedNameList().forEach(name -> line("reserved " + quote(name) + ";"));
          message
              .getExtensionRangeList()
              .forEach(each -> line("extensions " + range(each.getStart(), each.getEnd())));
          fields(message);
          message.getNestedTypeList().stream()
              .filter(each -> !each.getOptions().getMapEntry())
              .forEach(this::message);
          message.getEnumTypeList().forEach(this::enumeration);
        });
  }

  private void fields(DescriptorProto message) {
    Map<String, DescriptorProto> entries = new HashMap<>();
    message.getNestedTypeList().stream()
        .filter(each -> each.getOptions().getMapEntry())
        .forEach(entry -> entries.put(entry.getName(), entry));
    Set<Integer> printed = new HashSet<>();
    for (FieldDescriptorProto field : message.getFieldList()) {
      DescriptorProto entry =
          entries.get(field.getTypeName().substring(field.getTypeName().lastIndexOf('.') + 1));
      if (entry != null) {
        field("map<%s, %s>".formatted(typeOf(entry.getField(0)), typeOf(entry.getField(1))), field);
      } else if (!isInOneof(field)) {
        field(label(field) + typeOf(field), field);
      } else if (printed.add(field.getOneofIndex())) {
        block(
            "oneof " + message.getOneofDecl(field.getOneofIndex()).getName(),
            () ->
                message.getFieldList().stream()
                    .filter(
                        each -> isInOneof(each) && each.getOneofIndex() == field.getOneofIndex())
                    .forEach(each -> field(typeOf(each), each)));
      }
    }
  }

  private static boolean isInOneof(FieldDescriptorProto field) {
    return field.hasOneofIndex() && !field.getProto3Optional();
  }

  private String label(FieldDescriptorProto field) {
    if (field.getLabel() == FieldDescriptorProto.Label.LABEL_REPEATED) {
      return "repeated ";
    } else if (isProto3) {
      return field.getProto3Optional() ? "optional " : "";
    }
    return field.getLabel() == FieldDescriptorProto.Label.LABEL_REQUIRED
        ? "required "
        : "optional ";
  }

  private void field(String type, FieldDescriptorProto field) {
    List<String> options = options(field.getOptions());
    if (field.hasDefaultValue() && !isProto3) {
      boolean isText =
          field.getType() == FieldDescriptorProto.Type.TYPE_STRING
              || field.getType() == FieldDescriptorProto.Type.TYPE_BYTES;
      options.add(
          "default = " + (isText ? quote(field.getDefaultValue()) : field.getDefaultValue()));
    }
    if (field.hasJsonName() && !field.getJsonName().equals(ProtoFiles.camelCase(field.getName()))) {
      options.add("json_name = " + quote(field.getJsonName()));
    }
    String listed = options.isEmpty() ? "" : " [" + String.join(", ", options) + "]";
    line(type + " " + field.getName() + " = " + field.getNumber() + listed + ";");
  }

  private void enumeration(EnumDescriptorProto type) {
    block(
        "enum " + type.getName(),
        () -> {
          declare(type.getOptions());
          type.getValueList()
              .forEach(value -> line(value.getName() + " = " + value.getNumber() + ";"));
        });
  }

  private void declare(Message options) {
    options(options).forEach(option -> line("option " + option + ";"));
  }

  private static List<String> options(Message options) {
    List<String> texts = new ArrayList<>();
    options
        .getAllFields()
        .forEach(
            (option, value) -> {
              if (option.getName().equals("uninterpreted_option")) {
                ((List<?>) value)
                    .forEach(each -> texts.add(((UninterpretedOption) each).getAggregateValue()));
              } else if (!option.isRepeated() && !(value instanceof Message)) {
                texts.add(
                    option.getName()
                        + " = "
                        + (value instanceof String text ? quote(text) : value));
              }
            });
    return texts;
  }

  private static String range(int start, int end) {
    return start + (end == start + 1 ? "" : " to " + (end - 1)) + ";";
  }

  private static String quote(String text) {
    return '"'
        + TextFormat.escapeDoubleQuotesAndBackslashes(text)
            .replace("\n", "\\n")
            .replace("\r", "\\r")
        + '"';
  }

  private void block(String head, Runnable body) {
    line((depth == 0 ? "\n" : "") + head + " {");
    depth++;
    body.run();
    depth--;
    line("}");
  }

  private void line(String text) {
    out.append("  ".repeat(depth)).append(text).append('\n');
  }
}
