package io.refinery.engine.privacy;

import io.refinery.engine.value.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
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

  /** The object or list that a text holds as JSON, or null. */
  static @Nullable Object encodedIn(String text) {
    String rest = text.stripLeading();
    Object value = rest.startsWith("{") || rest.startsWith("[") ? Json.parse(rest) : null;
    return value instanceof Map || value instanceof List ? value : null;
  }

  /** The value with its members renamed at every depth, and kept apart; null if none is. */
  static @Nullable Object rename(@Nullable Object value, UnaryOperator<String> newName) {
    if (!hasOtherName(value, newName)) {
      return null;
    } else if (value instanceof Map<?, ?> object) {
      Map<Object, @Nullable Object> changed = new LinkedHashMap<>();
      for (Map.Entry<?, ?> member : object.entrySet()) {
        String name = newName.apply(String.valueOf(member.getKey()));
        while (changed.containsKey(name)) {
          name += "_" + changed.size();
        }
        changed.put(name, renamed(member.getValue(), newName));
      }
      return Collections.unmodifiableMap(changed);
    }
    return value instanceof List<?> list
        ? list.stream().map(item -> renamed(item, newName)).toList()
        : null;
  }

  private static @Nullable Object renamed(@Nullable Object value, UnaryOperator<String> newName) {
    Object changed = rename(value, newName);
    return changed == null ? value : changed;
  }

  private static boolean hasOtherName(@Nullable Object value, UnaryOperator<String> newName) {
    if (value instanceof Map<?, ?> object) {
      for (Map.Entry<?, ?> member : object.entrySet()) {
        String name = String.valueOf(member.getKey());
        if (!newName.apply(name).equals(name) || hasOtherName(member.getValue(), newName)) {
          return true;
        }
      }
      return false;
    }
    return value instanceof List<?> list
        && list.stream().anyMatch(item -> hasOtherName(item, newName));
  }

  static String lastName(String path) {
    return path.substring(path.lastIndexOf('.') + 1);
  }
}
