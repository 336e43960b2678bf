package io.refinery.service.diff;

import io.refinery.contracts.report.DiffReport.DiffCell;
import io.refinery.engine.row.Contents;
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
public final class Cells {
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
          .forEach(name -> add(name, was.get(name), is.get(name), cells));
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

    /** Names each field that differs, where both sides are objects or lists of one length. */
    private void add(String path, @Nullable String was, @Nullable String is, List<DiffCell> cells) {
      int known = cells.size();
      if (was != null && is != null) {
        addInside(path, Json.parse(was), Json.parse(is), cells);
      }
      if (cells.size() == known) {
        cells.add(new DiffCell(number, path, was, is));
      }
    }

    private void addInside(
        String path, @Nullable Object was, @Nullable Object is, List<DiffCell> cells) {
      if (was instanceof Map<?, ?> old && is instanceof Map<?, ?> now) {
        for (Object name :
            Stream.concat(old.keySet().stream(), now.keySet().stream()).distinct().toList()) {
          if (old.containsKey(name) && now.containsKey(name)) {
            addInside(path + "." + name, old.get(name), now.get(name), cells);
          } else {
            cells.add(
                new DiffCell(number, path + "." + name, member(old, name), member(now, name)));
          }
        }
      } else if (was instanceof List<?> old
          && is instanceof List<?> now
          && old.size() == now.size()) {
        for (int index = 0; index < old.size(); index++) {
          addInside(path + Contents.ITEM, old.get(index), now.get(index), cells);
        }
      } else if (!Objects.equals(was, is)) {
        cells.add(new DiffCell(number, path, Json.write(was), Json.write(is)));
      }
    }

    private static @Nullable String member(Map<?, ?> object, Object name) {
      return object.containsKey(name) ? Json.write(object.get(name)) : null;
    }
  }

  private Cells() {}

  /** The cells in which two rows, as JSON, differ. */
  public static List<DiffCell> between(String before, String after) {
    return new Pair(1, new Written(before, ""), new Written(after, "")).cells();
  }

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
