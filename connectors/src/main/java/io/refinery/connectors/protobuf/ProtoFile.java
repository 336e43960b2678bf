package io.refinery.connectors.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import io.refinery.engine.row.Reading;
import io.refinery.engine.value.Failure;
import io.refinery.schemas.ProtoFiles;
import io.refinery.schemas.SchemaText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Protobuf schema, made ready for its records. Threads may share it. */
public final class ProtoFile {
  private final SchemaText text;
  private final FileDescriptor descriptor;
  private final Map<Descriptor, ProtoType> types = new HashMap<>();
  private final Map<String, FileDescriptor> definingFiles = new HashMap<>();

  /** Parses the schema, or throws an {@link InvalidSchemaException}. */
  public ProtoFile(SchemaText text) {
    this.text = text;
    descriptor = ProtoFiles.parse(text);
    add(descriptor, new HashSet<>());
    types.values().forEach(type -> type.link(types));
  }

  private void add(FileDescriptor file, Set<FileDescriptor> seen) {
    if (seen.add(file)) {
      file.getEnumTypes().forEach(each -> definingFiles.put(each.getFullName(), file));
      for (Descriptor message : ProtoFiles.messages(file)) {
        types.put(message, new ProtoType(this, message));
        definingFiles.put(message.getFullName(), file);
        message.getEnumTypes().forEach(each -> definingFiles.put(each.getFullName(), file));
      }
      file.getDependencies().forEach(imported -> add(imported, seen));
    }
  }

  public SchemaText text() {
    return text;
  }

  /** Whether Refinery made it, and so may change it to follow a flow. */
  public boolean isDerived() {
    return messages().stream().anyMatch(ProtoType::isDerived);
  }

  /** The message that its text declares first, if it declares any. */
  public @Nullable ProtoType first() {
    return descriptor.getMessageTypes().isEmpty()
        ? null
        : typeOf(descriptor.getMessageTypes().get(0));
  }

  /** The messages that it declares outside any other, and that are no other's field. */
  public List<ProtoType> outermost() {
    Set<ProtoType> held = new HashSet<>();
    messages()
        .forEach(
            type ->
                type.fields().stream()
                    .filter(field -> !type.equals(field.message))
                    .forEach(field -> held.add(field.message)));
    return messages().stream()
        .filter(
            type ->
                type.descriptor().getContainingType() == null
                    && (!held.contains(type) || type.isDerived()))
        .toList();
  }

  /** Its own message of this full name. */
  public @Nullable ProtoType named(@Nullable String name) {
    return messages().stream().filter(type -> type.name().equals(name)).findFirst().orElse(null);
  }

  /** The message that rows of this type are written as: their own, a namesake, or the first. */
  public @Nullable ProtoType messageFor(@Nullable String name) {
    String last = name == null ? "" : name.substring(name.lastIndexOf('.') + 1);
    return Stream.of(
            Stream.ofNullable(named(name)),
            messages().stream().filter(type -> type.descriptor().getName().equals(last)),
            messages().stream().filter(ProtoType::isDerived),
            Stream.ofNullable(first()))
        .flatMap(found -> found)
        .findFirst()
        .orElse(null);
  }

  /** Reads message indexes and then a row, from {@code from} to the end. */
  public Reading read(byte[] bytes, int from) {
    return new ProtoDecoder(bytes, from).row(this);
  }

  /** Reads message indexes and then a value, as a key is, or gives a {@link Failure}. */
  public @Nullable Object value(byte[] bytes, int from) {
    Reading reading = read(bytes, from);
    return reading instanceof ProtoFields fields
        ? fields.message().toValue()
        : new Failure(((Reading.Unreadable) reading).reason());
  }

  FileDescriptor descriptor() {
    return descriptor;
  }

  List<ProtoType> messages() {
    return ProtoFiles.messages(descriptor).stream().map(this::typeOf).toList();
  }

  ProtoType typeOf(Descriptor message) {
    return Objects.requireNonNull(types.get(message));
  }

  /** The file that declares a message or an enum, among this one and those that it imports. */
  @Nullable FileDescriptor definingFile(String fullName) {
    return definingFiles.get(fullName);
  }
}
