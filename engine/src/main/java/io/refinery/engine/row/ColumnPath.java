package io.refinery.engine.row;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A way into a column's objects and lists: {@code user.email}, {@code items[0].sku} or {@code
 * items[*].price}.
 */
public record ColumnPath(String column, List<Part> parts) {
  private static final Pattern COLUMN = Pattern.compile("[^.\\[\\]]++");
  private static final Pattern PART = Pattern.compile("\\.([^.\\[\\]]++)|\\[(\\*|-?\\d{1,9})]");

  public sealed interface Part {}

  public record Member(String name) implements Part {}

  /** It counts from 0, or from the end if it is negative. */
  public record Item(int index) implements Part {}

  public record EveryItem() implements Part {}

  /** Is taken along a path, and says what stands at its ends. */
  public interface Visitor {
    /** Whether an object's member is one that the path means by this name. */
    boolean means(String name, String member);

    /** What takes the place of a value at the path's end. */
    @Nullable Object replace(@Nullable Object value);

    /** The path ends early at this value: null, or something that lacks the next part. */
    void endsEarly(@Nullable Object at);

    /** Whether a list may stand where the path has one value, and one value where it has a list. */
    default boolean isLenient() {
      return false;
    }
  }

  /** Null for a plain name, and for any other text that is no path. */
  public static @Nullable ColumnPath parse(String text) {
    Matcher column = COLUMN.matcher(text);
    if (!column.lookingAt()) {
      return null;
    }
    List<Part> parts = new ArrayList<>();
    Matcher part = PART.matcher(text);
    for (int at = column.end(); at < text.length(); at = part.end()) {
      if (!part.region(at, text.length()).lookingAt()) {
        return null;
      } else if (part.group(1) != null) {
        parts.add(new Member(part.group(1)));
      } else {
        String index = part.group(2);
        parts.add(index.equals("*") ? new EveryItem() : new Item(Integer.parseInt(index)));
      }
    }
    return parts.isEmpty() ? null : new ColumnPath(column.group(), List.copyOf(parts));
  }

  /** The names of its column and its members. */
  public List<String> names() {
    List<String> names = new ArrayList<>(List.of(column));
    for (Part part : parts) {
      if (part instanceof Member member) {
        names.add(member.name);
      }
    }
    return names;
  }

  public String lastName() {
    List<String> names = names();
    return names.get(names.size() - 1);
  }

  /** Whether it can lead to more than one value. */
  public boolean branches() {
    return parts.contains(new EveryItem());
  }

  /** The column's value with the visitor's replacements. It keeps its shape. */
  public @Nullable Object rewrite(@Nullable Object value, Visitor visitor) {
    return rewrite(value, 0, visitor);
  }

  private @Nullable Object rewrite(@Nullable Object value, int depth, Visitor visitor) {
    if (depth == parts.size()) {
      return visitor.replace(value);
    }
    Part part = parts.get(depth);
    if (part instanceof Member member && value instanceof Map<?, ?> object) {
      return inObject(object, member.name, depth, visitor);
    } else if (!(part instanceof Member) && value instanceof List<?> list) {
      return inList(list, part, depth + 1, visitor);
    } else if (visitor.isLenient() && value instanceof List<?> list) {
      return inList(list, new EveryItem(), depth, visitor);
    } else if (visitor.isLenient() && !(part instanceof Member) && value != null) {
      return rewrite(value, depth + 1, visitor);
    }
    visitor.endsEarly(value);
    return value;
  }

  private Object inObject(Map<?, ?> object, String name, int depth, Visitor visitor) {
    Map<Object, @Nullable Object> changed = null;
    for (Map.Entry<?, ?> member : object.entrySet()) {
      if (visitor.means(name, String.valueOf(member.getKey()))) {
        changed = changed == null ? new LinkedHashMap<>(object) : changed;
        changed.put(member.getKey(), rewrite(member.getValue(), depth + 1, visitor));
      }
    }
    if (changed == null) {
      visitor.endsEarly(object);
      return object;
    }
    return Collections.unmodifiableMap(changed);
  }

  private Object inList(List<?> list, Part part, int next, Visitor visitor) {
    int from = 0;
    int to = list.size();
    if (part instanceof Item item) {
      from = item.index < 0 ? item.index + list.size() : item.index;
      to = from + 1;
    }
    if (from < 0 || from >= list.size()) {
      visitor.endsEarly(null);
      return list;
    }
    List<@Nullable Object> changed = new ArrayList<>(list);
    for (int index = from; index < to; index++) {
      changed.set(index, rewrite(list.get(index), next, visitor));
    }
    return Collections.unmodifiableList(changed);
  }
}
