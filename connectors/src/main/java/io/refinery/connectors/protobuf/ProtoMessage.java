package io.refinery.connectors.protobuf;

import io.refinery.engine.value.Bytes;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A message that has been read: an object of all its fields, and the bytes of unknown ones. */
final class ProtoMessage extends AbstractMap<String, @Nullable Object> {
  /** A field that the record's own schema does not declare, with its tag. */
  record UnknownField(int number, Bytes bytes) {}

  final ProtoType type;
  final @Nullable Object[] values;
  private List<UnknownField> unknown = List.of();

  ProtoMessage(ProtoType type) {
    this.type = type;
    values = new Object[type.fields().size()];
  }

  List<UnknownField> unknown() {
    return unknown;
  }

  void addUnknown(UnknownField field) {
    unknown = unknown.isEmpty() ? new ArrayList<>() : unknown;
    unknown.add(field);
  }

  /** Itself, or what a well-known type stands for. */
  @Nullable Object toValue() {
    WellKnownType known = type.wellKnown();
    return known == null ? this : known.read(this);
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return type.column(name) != null;
  }

  @Override
  public @Nullable Object get(@Nullable Object name) {
    ProtoField field = type.column(name);
    return field == null ? null : values[field.index];
  }

  @Override
  public Set<Map.Entry<String, @Nullable Object>> entrySet() {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    type.fields().forEach(field -> members.put(field.column, values[field.index]));
    return Collections.unmodifiableMap(members).entrySet();
  }
}
