package io.refinery.engine.expression;

import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.RowConstant;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what a path such as {@code Constants.limits.most} names. */
public final class Constants {
  static final String ROOT = "Constants";

  private Constants() {}

  public static Term read(String path, Map<String, Object> constants, Place place) {
    List<String> keys = List.of(path.split("\\.", -1));
    if (keys.size() < 2 || !keys.get(0).equalsIgnoreCase(ROOT)) {
      throw place.refusal(
          "the path of a constant starts with \"" + ROOT + ".\"",
          "write key('Constants.NAME'); a record's own key is record_key()");
    }
    Object found = constants;
    for (int i = 1; i < keys.size(); i++) {
      if (found instanceof RowConstant supplied) {
        return within(supplied, keys.subList(i, keys.size()));
      }
      Map<String, @Nullable Object> members = members(found);
      int position = Shape.of(List.copyOf(members.keySet())).find(keys.get(i));
      if (position == Shape.ABSENT) {
        String fix = Spelling.suggest(keys.get(i), members.keySet());
        throw place.refusal(
            "there is no constant \"" + String.join(".", keys.subList(1, i + 1)) + "\"",
            fix == null ? "add it under the flow's constants" : fix);
      }
      found = new ArrayList<>(members.values()).get(position);
    }
    if (found instanceof RowConstant supplied) {
      return Term.of(supplied.type(), supplied.value()::apply);
    } else if (members(found).values().stream().anyMatch(RowConstant.class::isInstance)) {
      throw place.refusal(
          path + " holds several values",
          "name one of them: " + String.join(", ", members(found).keySet()));
    }
    return Term.constant(found);
  }

  /** The fields of an object, or the items of a list under their indexes. */
  static Map<String, @Nullable Object> members(@Nullable Object holder) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    if (holder instanceof Map<?, ?> object) {
      object.forEach((name, value) -> members.put(name.toString(), value));
    } else if (holder instanceof List<?> list) {
      list.forEach(item -> members.put(Integer.toString(members.size()), item));
    }
    return members;
  }

  private static Term within(RowConstant supplied, List<String> keys) {
    return Term.of(
        Type.ANY,
        row -> {
          Object value = supplied.value().apply(row);
          for (int i = 0; value != null && !(value instanceof Failure) && i < keys.size(); i++) {
            value = Members.find(value, keys.get(i));
          }
          return value;
        });
  }
}
