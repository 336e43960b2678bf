package io.refinery.engine.privacy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Goes through the single values in objects and lists. A path names members, and no items. */
final class Leaves {
  @FunctionalInterface
  interface Visitor {
    /** What takes the place of a text, number or time, or null to leave it. */
    @Nullable Object replace(String path, Object value, String text);
  }

  private Leaves() {}

  /** The value with the visitor's replacements, or null if there were none. */
  static @Nullable Object rewrite(String path, @Nullable Object value, Visitor visitor) {
    return rewrite(path, value, false, visitor);
  }

  /** The same for a value whose lists are tuples, so that each item has a path of its own. */
  static @Nullable Object rewriteTuples(String path, @Nullable Object value, Visitor visitor) {
    return rewrite(path, value, true, visitor);
  }

  private static @Nullable Object rewrite(
      String path, @Nullable Object value, boolean tuples, Visitor visitor) {
    if (value instanceof Map<?, ?> object) {
      Map<Object, @Nullable Object> changed = null;
      for (Map.Entry<?, ?> member : object.entrySet()) {
        Object other =
            rewrite(
                path + "." + String.valueOf(member.getKey()).replace('.', '_'),
                member.getValue(),
                tuples,
                visitor);
        if (other != null) {
          changed = changed == null ? new LinkedHashMap<>(object) : changed;
          changed.put(member.getKey(), other);
        }
      }
      return changed == null ? null : Collections.unmodifiableMap(changed);
    } else if (value instanceof List<?> list) {
      List<@Nullable Object> changed = null;
      for (int index = 0; index < list.size(); index++) {
        Object other =
            rewrite(tuples ? path + "." + index : path, list.get(index), tuples, visitor);
        if (other != null) {
          changed = changed == null ? new ArrayList<>(list) : changed;
          changed.set(index, other);
        }
      }
      return changed == null ? null : Collections.unmodifiableList(changed);
    }
    String text = HiddenValues.textOf(value);
    return value == null || text == null ? null : visitor.replace(path, value, text);
  }

  static String lastName(String path) {
    return path.substring(path.lastIndexOf('.') + 1);
  }
}
