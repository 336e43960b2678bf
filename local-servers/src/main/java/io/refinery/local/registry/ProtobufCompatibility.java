package io.refinery.local.registry;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import io.refinery.schemas.ProtoFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Why what was written with one Protobuf file cannot be read with another. Fields meet by number.
 */
final class ProtobufCompatibility {
  private ProtobufCompatibility() {}

  static List<String> faults(FileDescriptor reader, FileDescriptor writer) {
    if (!reader.getPackage().equals(writer.getPackage())) {
      return List.of("the package " + writer.getPackage() + " is now " + reader.getPackage());
    }
    Map<String, Descriptor> known = new HashMap<>();
    ProtoFiles.messages(reader).forEach(message -> known.put(message.getFullName(), message));
    List<String> faults = new ArrayList<>();
    for (Descriptor written : ProtoFiles.messages(writer)) {
      Descriptor read = known.get(written.getFullName());
      if (read == null && !written.getOptions().getMapEntry()) {
        faults.add("the message " + written.getFullName() + " is missing");
      } else if (read != null) {
        compare(read, written, faults);
      }
    }
    return faults;
  }

  private static void compare(Descriptor reader, Descriptor writer, List<String> faults) {
    for (FieldDescriptor written : writer.getFields()) {
      FieldDescriptor read = reader.findFieldByNumber(written.getNumber());
      if (read == null && (written.isRequired() || written.getRealContainingOneof() != null)) {
        faults.add(written.getFullName() + ", which is required or in a oneof, is missing");
      } else if (read != null && !encoding(read).equals(encoding(written))) {
        faults.add(
            "field %d of %s was %s and is %s"
                .formatted(
                    read.getNumber(), reader.getFullName(), encoding(written), encoding(read)));
      }
    }
    reader.getFields().stream()
        .filter(read -> read.isRequired() && writer.findFieldByNumber(read.getNumber()) == null)
        .forEach(read -> faults.add(read.getFullName() + " is new and required"));
    for (OneofDescriptor oneof : reader.getRealOneofs()) {
      long formerPlaces =
          oneof.getFields().stream()
              .flatMap(read -> Stream.ofNullable(writer.findFieldByNumber(read.getNumber())))
              .map(
                  written ->
                      written.getRealContainingOneof() == null
                          ? written
                          : written.getRealContainingOneof())
              .distinct()
              .count();
      if (formerPlaces > 1) {
        faults.add("the oneof " + oneof.getFullName() + " joins fields that could be set together");
      }
    }
  }

  /** The same for all types that read each other's bytes. */
  private static String encoding(FieldDescriptor field) {
    if (field.isMapField()) {
      return field.getMessageType().getFields().stream()
          .map(ProtobufCompatibility::encoding)
          .collect(Collectors.joining(" to ", "a map of ", ""));
    }
    String kind =
        switch (field.getType()) {
          case INT32, INT64, UINT32, UINT64, BOOL, ENUM -> "a varint";
          case SINT32, SINT64 -> "a signed varint";
          case FIXED32, SFIXED32 -> "a fixed32";
          case FIXED64, SFIXED64 -> "a fixed64";
          case FLOAT -> "a float";
          case DOUBLE -> "a double";
          case STRING, BYTES -> "text or bytes";
          case MESSAGE, GROUP -> field.getMessageType().getFullName();
        };
    return field.isPackable() ? kind + ", repeated" : kind;
  }
}
