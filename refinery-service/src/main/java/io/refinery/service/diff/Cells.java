package io.refinery.service.diff;

import io.refinery.contracts.report.DiffReport.DiffCell;
import io.refinery.engine.value.Json;
import io.refinery.service.diff.Result.Written;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the cells in which two versions' rows differ. */
final class Cells {
  /** A row of one version with its counterpart in the other. One of the two may be missing. */
  record Pair(int number, @Nullable Written before, @Nullable Written after) {
    List<DiffCell> cells() {
      if (before == null || after == null || before.row() == null || after.row() == null) {
        return List.of(new DiffCell(number, "(row)", whole(before), whole(after)));
      }
      Map<String, String> was = values(before.row());
      Map<String, String> is = values(after.row());
      List<DiffCell> cells = new ArrayList<>();
      Stream.concat(was.keySet().stream(), is.keySet().stream())
          .distinct()
          .filter(name -> !Objects.equals(was.get(name), is.get(name)))
          .forEach(name -> cells.add(new DiffCell(number, name, was.get(name), is.get(name))));
      List<String> oldOrder = was.keySet().stream().filter(is::containsKey).toList();
      List<String> newOrder = is.keySet().stream().filter(was::containsKey).toList();
      if (!oldOrder.equals(newOrder)) {
        cells.add(
            new DiffCell(number, "(order of columns)", Json.write(oldOrder), Json.write(newOrder)));
      }
      if (!before.targets().equals(after.targets())) {
        cells.add(new DiffCell(number, "(targets)", before.targets(), after.targets()));
      }
      return cells;
    }
  }

  private Cells() {}

  /** Sets aside the rows that both have, and pairs the rest in their order. */
  static List<Pair> unlike(List<Written> before, List<Written> after) {
    List<Integer> gone = lacking(before, after);
    List<Integer> come = lacking(after, before);
    List<Pair> pairs = new ArrayList<>();
    for (int i = 0; i < Math.max(gone.size(), come.size()); i++) {
      pairs.add(
          new Pair(
              (i < come.size() ? come : gone).get(i) + 1,
              i < gone.size() ? before.get(gone.get(i)) : null,
              i < come.size() ? after.get(come.get(i)) : null));
    }
    return pairs;
  }

  private static List<Integer> lacking(List<Written> rows, List<Written> others) {
    Map<Written, Integer> left = new HashMap<>();
    others.forEach(row -> left.merge(row, 1, Integer::sum));
    List<Integer> places = new ArrayList<>();
    for (int place = 0; place < rows.size(); place++) {
      if (left.merge(rows.get(place), -1, Integer::sum) < 0) {
        places.add(place);
      }
    }
    return places;
  }

  private static @Nullable String whole(@Nullable Written written) {
    if (written == null) {
      return null;
    }
    return written.row() == null ? "{\"deletes\":" + written.targets() + "}" : written.row();
  }

  private static Map<String, String> values(String row) {
    if (!(Json.parse(row) instanceof Map<?, ?> object)) {
      // Steps can make a row that is past the limits on input.
      return Map.of("(row)", row);
    }
    Map<String, String> values = new LinkedHashMap<>();
    object.forEach((name, value) -> values.put(String.valueOf(name), Json.write(value)));
    return values;
  }
}
