package io.refinery.connectors.delimited;

import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes the names of columns from a header of any number of lines. */
final class Names {
  private Names() {}

  /** As many different names as the width. The spaces around one can be kept in a single line. */
  static List<String> of(List<Line> header, int width, boolean keepsSpaces) {
    List<String> written = new ArrayList<>();
    String[] parts = new String[header.size()];
    for (int column = 0; column < width; column++) {
      if (keepsSpaces && header.size() == 1 && header.get(0).has(column)) {
        written.add(Objects.requireNonNull(header.get(0).cells().text(column)));
      } else {
        written.add(joined(header, column, parts));
      }
    }
    return unique(written);
  }

  /**
   * Joins a column's parts. A group's name spreads to the right, over the columns that have only
   * names below it, until it or a group above it ends.
   *
   * @param parts those of the column to the left, which become this one's
   */
  private static String joined(List<Line> header, int column, String[] parts) {
    List<String> shown = new ArrayList<>();
    boolean sameGroup = column > 0;
    for (int level = 0; level < header.size(); level++) {
      Line line = header.get(level);
      // Some reports fill the cells that a group covers with a dot.
      String own = header.size() > 1 && line.text(column).equals(".") ? "" : line.text(column);
      boolean spreads =
          own.isEmpty()
              && sameGroup
              && hasBelow(header, level, column)
              && hasBelow(header, level, column - 1);
      sameGroup &= spreads || own.equals(parts[level]);
      parts[level] = spreads ? parts[level] : own;
      if (!parts[level].isEmpty() && !shown.contains(parts[level])) {
        shown.add(parts[level]);
      }
    }
    return String.join(" ", shown);
  }

  private static boolean hasBelow(List<Line> header, int level, int column) {
    return header.subList(level + 1, header.size()).stream()
        .anyMatch(line -> line.has(column) && !line.text(column).equals("."));
  }

  private static List<String> unique(List<String> written) {
    Set<String> reserved = written.stream().map(Text::fold).collect(Collectors.toSet());
    Map<String, Integer> uses = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String given : written) {
      String stem = given.isEmpty() ? "column_" + (names.size() + 1) : given;
      String key = Text.fold(stem);
      String name = stem;
      boolean free = given.isEmpty() ? reserved.add(key) : uses.putIfAbsent(key, 1) == null;
      while (!free) {
        int use = uses.getOrDefault(key, 1) + 1;
        uses.put(key, use);
        name = stem + "_" + use;
        free = reserved.add(Text.fold(name));
      }
      names.add(name);
    }
    return names;
  }
}
