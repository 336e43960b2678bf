package io.refinery.connectors.avro;

import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An object that knows which record of its union it is, as its fields may fit several. */
final class UnionRecord extends AbstractMap<String, @Nullable Object> {
  private final String name;
  private final Map<String, @Nullable Object> members;

  @SuppressWarnings("unchecked") // An object's names are texts.
  UnionRecord(String name, Map<?, ?> members) {
    this.name = name;
    this.members = (Map<String, @Nullable Object>) members;
  }

  String name() {
    return name;
  }

  @Override
  public boolean containsKey(@Nullable Object member) {
    return members.containsKey(member);
  }

  @Override
  public @Nullable Object get(@Nullable Object member) {
    return members.get(member);
  }

  @Override
  public Set<Map.Entry<String, @Nullable Object>> entrySet() {
    return members.entrySet();
  }
}
