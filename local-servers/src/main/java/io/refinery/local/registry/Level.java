package io.refinery.local.registry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Which earlier versions a new schema must be able to read, or be read by. */
enum Level {
  NONE,
  BACKWARD,
  BACKWARD_TRANSITIVE,
  FORWARD,
  FORWARD_TRANSITIVE,
  FULL,
  FULL_TRANSITIVE;

  static Level named(String name) {
    return Arrays.stream(values())
        .filter(level -> level.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new RegistryError(
                    RegistryError.INVALID_LEVEL,
                    "The compatibility level must be one of " + Arrays.toString(values())));
  }

  /** Why the schema may not follow these versions, which are listed oldest first. */
  List<String> objections(Definition proposed, List<Version> earlier) {
    boolean full = name().startsWith("FULL");
    int from = name().endsWith("TRANSITIVE") ? 0 : Math.max(0, earlier.size() - 1);
    List<String> objections = new ArrayList<>();
    for (Version version : earlier.subList(from, earlier.size())) {
      Definition old = version.schema();
      if (full || name().startsWith("BACKWARD")) {
        check(proposed, old, "it cannot read version " + version.number(), objections);
      }
      if (full || name().startsWith("FORWARD")) {
        check(old, proposed, "version " + version.number() + " cannot read it", objections);
      }
    }
    return objections;
  }

  private static void check(
      Definition reader, Definition writer, String what, List<String> objections) {
    reader.faultsReading(writer).forEach(fault -> objections.add(what + ": " + fault));
  }
}
