package io.refinery.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads Protobuf schemas, as {@code .proto} text or as a descriptor in Base64. */
public final class ProtoFiles {
  /** What Confluent's registry calls a file that is imported by no other. */
  private static final String UNNAMED = "default";

  private static final Pattern BUILT_IN = Pattern.compile("(google|confluent)(/\\w+)++\\.proto");
  private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]++={0,2}");
  private static final Map<String, FileDescriptor> BUILT = new ConcurrentHashMap<>();

  private final Map<String, SchemaText> references = new HashMap<>();
  private final Map<String, FileDescriptor> built = new HashMap<>();
  private final Set<String> begun = new HashSet<>();

  private ProtoFiles() {}

  /** The file with every type name written in full, or an {@link InvalidSchemaException}. */
  public static FileDescriptor parse(SchemaText schema) {
    ProtoFiles files = new ProtoFiles();
    Stream.concat(schema.allReferences().stream(), schema.references().stream())
        .forEach(reference -> files.references.put(reference.name(), reference.schema()));
    try {
      return files.build(UNNAMED, schema.text());
    } catch (InvalidSchemaException e) {
      throw e;
    } catch (IOException | DescriptorValidationException | RuntimeException e) {
      throw new InvalidSchemaException(String.valueOf(e.getMessage()));
    } catch (StackOverflowError e) {
      throw new InvalidSchemaException("it is nested too deeply");
    }
  }

  public static boolean isSerialized(String text) {
    return BASE64.matcher(text).matches();
  }

  /** The file as clients get it that ask for the serialized format. */
  public static String serialized(FileDescriptor file) {
    FileDescriptorProto.Builder proto = file.toProto().toBuilder();
    dropCustomOptions(proto);
    return Base64.getEncoder().encodeToString(proto.build().toByteArray());
  }

  /** The type that stands behind a field declared as a map. */
  public static DescriptorProto mapEntry(
      String field, FieldDescriptorProto.Builder key, FieldDescriptorProto.Builder value) {
    DescriptorProto.Builder entry =
        DescriptorProto.newBuilder().setName(camelCase("_" + field) + "Entry");
    entry.getOptionsBuilder().setMapEntry(true);
    return entry
        .addField(key.setName("key").setNumber(1))
        .addField(value.setName("value").setNumber(2))
        .build();
  }

  /** A field's name as Protobuf's JSON has it by default. */
  public static String camelCase(String name) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c != '_') {
        out.append(i > 0 && name.charAt(i - 1) == '_' ? Character.toUpperCase(c) : c);
      }
    }
    return out.toString();
  }

  /** A file's messages at any depth, each before those inside it. */
  public static List<Descriptor> messages(FileDescriptor file) {
    return file.getMessageTypes().stream().flatMap(ProtoFiles::withNested).toList();
  }

  private static Stream<Descriptor> withNested(Descriptor message) {
    return Stream.concat(
        Stream.of(message), message.getNestedTypes().stream().flatMap(ProtoFiles::withNested));
  }

  private FileDescriptor build(String name, String text)
      throws IOException, DescriptorValidationException {
    FileDescriptorProto.Builder proto =
        (isSerialized(text)
                ? FileDescriptorProto.parseFrom(Base64.getDecoder().decode(text))
                : ProtoElements.parse(name, text))
            .toBuilder().setName(name);
    if (proto.hasEdition()) {
      throw new InvalidSchemaException("it is written in an edition; use proto2 or proto3");
    }
    FileDescriptor[] imports = new FileDescriptor[proto.getDependencyCount()];
    for (int i = 0; i < imports.length; i++) {
      imports[i] = imported(proto.getDependency(i));
    }
    FileDescriptor linked = FileDescriptor.buildFrom(proto.build(), imports);
    linked
        .getMessageTypes()
        .forEach(each -> resolve(each, proto.getMessageTypeBuilder(each.getIndex())));
    linked
        .getExtensions()
        .forEach(each -> resolve(each, proto.getExtensionBuilder(each.getIndex())));
    return FileDescriptor.buildFrom(proto.build(), imports);
  }

  private FileDescriptor imported(String name) throws IOException, DescriptorValidationException {
    SchemaText referenced = references.get(name);
    Map<String, FileDescriptor> known = referenced == null ? BUILT : built;
    FileDescriptor file = known.get(name);
    if (file != null) {
      return file;
    } else if (name.equals(DescriptorProtos.getDescriptor().getName())) {
      return DescriptorProtos.getDescriptor();
    } else if (!begun.add(name)) {
      throw new InvalidSchemaException(name + " imports itself");
    }
    file =
        referenced == null
            ? new ProtoFiles().build(name, builtIn(name))
            : build(name, referenced.text());
    return Objects.requireNonNullElse(known.putIfAbsent(name, file), file);
  }

  private static String builtIn(String name) throws IOException {
    try (InputStream in =
        BUILT_IN.matcher(name).matches()
            ? ProtoFiles.class.getResourceAsStream("/" + name)
            : null) {
      if (in == null) {
        throw new InvalidSchemaException(
            "it imports " + name + ", which is not among its references");
      }
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static void resolve(Descriptor message, DescriptorProto.Builder proto) {
    message.getFields().forEach(each -> resolve(each, proto.getFieldBuilder(each.getIndex())));
    message
        .getNestedTypes()
        .forEach(each -> resolve(each, proto.getNestedTypeBuilder(each.getIndex())));
  }

  private static void resolve(FieldDescriptor field, FieldDescriptorProto.Builder proto) {
    proto.setType(field.getType().toProto()).setJsonName(field.getJsonName());
    switch (field.getType()) {
      case GROUP ->
          throw new InvalidSchemaException(
              field.getFullName() + " is a group; use a nested message");
      case MESSAGE -> proto.setTypeName("." + field.getMessageType().getFullName());
      case ENUM -> proto.setTypeName("." + field.getEnumType().getFullName());
      default -> {}
    }
    if (field.isMapField() && field.getMessageType().getFields().size() != 2) {
      throw new InvalidSchemaException(field.getFullName() + " is a map without a key and a value");
    }
  }

  /** Other libraries would try to make sense of them. */
  private static void dropCustomOptions(Message.Builder proto) {
    for (FieldDescriptor field : proto.getAllFields().keySet()) {
      if (field.getName().equals("uninterpreted_option")) {
        proto.clearField(field);
      } else if (field.getName().equals("options")) {
        dropCustomOptions(proto.getFieldBuilder(field));
      } else if (field.isRepeated() && field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
        for (int i = 0; i < proto.getRepeatedFieldCount(field); i++) {
          dropCustomOptions(proto.getRepeatedFieldBuilder(field, i));
        }
      }
    }
  }
}
