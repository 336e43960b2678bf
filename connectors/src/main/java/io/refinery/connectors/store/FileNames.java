package io.refinery.connectors.store;

import io.refinery.connectors.DataRefusal;
import io.refinery.engine.value.Values;
import java.util.List;
import java.util.stream.Collectors;

/** The rule for the names in a store, which is the same for every kind. */
public final class FileNames {
  private FileNames() {}

  /** The name of a file, without any {@code ./} or doubled slash. */
  public static String file(String name) {
    String plain = prefix(name);
    if (plain.isEmpty() || plain.endsWith("/") || name.equals(".") || name.endsWith("/.")) {
      throw new DataRefusal(Values.quote(name) + " is a folder; name a file in it");
    }
    return plain;
  }

  /** The same for the start of a name, which may be empty or end in a slash. */
  static String prefix(String name) {
    List<String> parts = List.of(name.split("/", -1));
    if (name.startsWith("/") || parts.contains("..")) {
      throw new DataRefusal(
          Values.quote(name)
              + " may lead out of its folder; write a path without .. or a leading slash");
    } else if (name.chars().anyMatch(Character::isISOControl)) {
      throw new DataRefusal(Values.quote(name) + ": a file's name cannot hold a control character");
    }
    return parts.stream()
            .limit(parts.size() - 1L)
            .filter(part -> !part.isEmpty() && !part.equals("."))
            .map(part -> part + "/")
            .collect(Collectors.joining())
        + parts.get(parts.size() - 1);
  }
}
