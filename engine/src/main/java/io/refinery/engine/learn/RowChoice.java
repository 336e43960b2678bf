package io.refinery.engine.learn;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Picks the few rows and columns that the search has time for. */
final class RowChoice {
  private RowChoice() {}

  static List<String> shape(InputRow row, boolean countingDigits) {
    List<String> shape = new ArrayList<>();
    for (String text : row.texts()) {
      shape.add(text == null ? "" : Tokens.pattern(text, countingDigits));
    }
    return shape;
  }

  /** One row of each shape in turn, the commonest shapes first. */
  static List<InputRow> varied(List<InputRow> rows, int most) {
    Map<List<String>, List<InputRow>> byShape = new LinkedHashMap<>();
    Set<List<@Nullable String>> seen = new HashSet<>();
    for (InputRow row : rows) {
      if (!row.isEmpty() && seen.add(row.texts())) {
        byShape.computeIfAbsent(shape(row, true), unused -> new ArrayList<>()).add(row);
      }
    }
    List<List<InputRow>> groups = new ArrayList<>(byShape.values());
    groups.sort(Comparator.comparingInt(group -> -group.size()));
    List<InputRow> chosen = new ArrayList<>();
    for (int turn = 0; turn < most; turn++) {
      for (List<InputRow> group : groups) {
        // From all over the group, as a sorted file's first dates may all be in one week.
        int stride = Math.max(1, group.size() * groups.size() / most);
        if (chosen.size() < most && turn * stride < group.size()) {
          chosen.add(group.get(turn * stride));
        }
      }
    }
    return chosen;
  }

  /** The columns whose cells have most in common with the results, in their own order. */
  static List<Piece<String>> related(
      List<Piece<String>> columns, List<Example> examples, int most) {
    Map<Piece<String>, Integer> shared = new HashMap<>();
    for (Piece<String> column : columns) {
      for (Example example : examples) {
        String cell = Tokens.skeleton(Objects.requireNonNullElse(column.of(example.row()), ""));
        shared.merge(column, longestShared(cell, Tokens.skeleton(example.output())), Integer::sum);
      }
    }
    Set<Piece<String>> kept =
        columns.stream()
            .sorted(Comparator.comparingInt(column -> -shared.getOrDefault(column, 0)))
            .limit(most)
            .collect(Collectors.toSet());
    return columns.stream().filter(kept::contains).toList();
  }

  private static int longestShared(String text, String other) {
    int longest = 0;
    for (int from = 0; from + longest < other.length(); from++) {
      while (from + longest < other.length()
          && text.contains(other.substring(from, from + longest + 1))) {
        longest++;
      }
    }
    return longest;
  }
}
