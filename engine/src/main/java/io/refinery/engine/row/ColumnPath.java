package io.refinery.engine.row;

import io.refinery.contracts.Limits;
import io.refinery.engine.value.ListValue;
import io.refinery.engine.value.ObjectValue;
import io.refinery.engine.value.RawJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A way into a column's objects and lists: {@code user.email}, {@code items[0].sku} or {@code
 * items[*].price}. A member whose own name has dots is reached by spelling them out.
 */
public record ColumnPath(String column, List<Part> parts) {
  private static final Pattern COLUMN = Pattern.compile("[^.\\[\\]]++");
  private static final Pattern PART =
      Pattern.compile("\\.([^.\\[\\]]++)|\\[(\\*|0|-?[1-9]\\d{0,8})]");

  /** As text, a part is what a path has for it. */
  public sealed interface Part {}

  public record Member(String name) implements Part {
    @Override
    public String toString() {
      return "." + name;
    }
  }

  /** It counts from 0, or from the end if it is negative. */
  public record Item(int index) implements Part {
    /** Its position in a list of this size, or -1. */
    public int in(int size) {
      int position = index < 0 ? index + size : index;
      return position < 0 || position >= size ? -1 : position;
    }

    @Override
    public String toString() {
      return "[" + index + "]";
    }
  }

  public record EveryItem() implements Part {
    @Override
    public String toString() {
      return Contents.ITEM;
    }
  }

  /** Is taken along a path, and says what stands at its ends. */
  public interface Visitor {
    /** Whether an object's member is one that the path means by this name. */
    boolean means(String name, String member);

    /** What takes the place of a value at the path's end. */
    @Nullable Object replace(@Nullable Object value);

    /** The path ends early at this value: null, or something that lacks the next part. */
    void endsEarly(@Nullable Object at);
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
      if (parts.size() == Limits.NESTING - 1 || !part.region(at, text.length()).lookingAt()) {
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

  /** Whether a name starts with this one and goes on into it, whatever the case of either. */
  public static boolean leadsInto(String name, String holder) {
    int length = holder.length();
    return name.length() > length
        && (name.charAt(length) == '.' || name.charAt(length) == '[')
        && name.regionMatches(true, 0, holder, 0, length);
  }

  /** The path of the object or list in which the part at this depth is looked for. */
  public String holder(int depth) {
    StringBuilder text = new StringBuilder(column);
    parts.subList(0, depth).forEach(text::append);
    return text.toString();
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
    return branchesFrom(0);
  }

  boolean branchesFrom(int depth) {
    return parts.lastIndexOf(new EveryItem()) >= depth;
  }

  /**
   * Adds the cells that the parts from this depth on lead to. An item that lacks the rest of the
   * path gives null, so that the cells stay in step with the items.
   *
   * @return whether the path's end, or its first list, is there
   */
  boolean collect(@Nullable Object cell, int depth, List<@Nullable Object> found) {
    if (depth == parts.size()) {
      return found.add(cell);
    }
    Object value = RawJson.valueOf(cell);
    Part part = parts.get(depth);
    if (part instanceof Member && value instanceof Map<?, ?> map) {
      ObjectValue object = ObjectValue.of(map);
      int end = endOfName(object, depth);
      int position = object.find(name(depth, end));
      return position >= 0 && collect(object.cell(position), end, found);
    } else if (part instanceof Item item && value instanceof List<?> list) {
      int position = item.in(list.size());
      return position >= 0 && collect(ListValue.cellsOf(list).get(position), depth + 1, found);
    } else if (part instanceof EveryItem && value instanceof List<?> list) {
      boolean branchesAgain = branchesFrom(depth + 1);
      for (Object item : ListValue.cellsOf(list)) {
        if (!collect(item, depth + 1, found) && !branchesAgain) {
          found.add(null);
        }
      }
      return true;
    }
    return false;
  }

  /** The value with a cell at the path's end, or null where something else is in the way. */
  @Nullable Object with(@Nullable Object value, int depth, @Nullable Object cell) {
    Part part = parts.get(depth);
    if (part instanceof Member && (value == null || value instanceof Map)) {
      ObjectValue object = value instanceof Map<?, ?> map ? ObjectValue.of(map) : ObjectValue.EMPTY;
      int end = endOfName(object, depth);
      String name = name(depth, end);
      if (end == parts.size()) {
        return object.with(name, cell);
      }
      int position = object.find(name);
      Object inner = with(position < 0 ? null : RawJson.valueOf(object.cell(position)), end, cell);
      return inner == null ? null : object.with(name, inner);
    } else if (part instanceof Item item
        && value instanceof List<?> list
        && item.in(list.size()) >= 0) {
      int position = item.in(list.size());
      boolean isLast = depth + 1 == parts.size();
      Object inner = isLast ? cell : with(list.get(position), depth + 1, cell);
      List<@Nullable Object> cells = new ArrayList<>(ListValue.cellsOf(list));
      cells.set(position, inner);
      return inner == null && !isLast ? null : ListValue.of(cells);
    }
    return null;
  }

  /** The depth after the most parts that, dots and all, are the name of one member. */
  private int endOfName(ObjectValue object, int depth) {
    int end = endOfMembers(depth);
    while (end > depth + 1 && !object.containsKey(name(depth, end))) {
      end--;
    }
    return end;
  }

  private int endOfMembers(int depth) {
    int end = depth;
    while (end < parts.size() && parts.get(end) instanceof Member) {
      end++;
    }
    return end;
  }

  private String name(int from, int to) {
    String first = ((Member) parts.get(from)).name;
    return to == from + 1
        ? first
        : parts.subList(from + 1, to).stream()
            .map(Part::toString)
            .collect(Collectors.joining("", first, ""));
  }

  /**
   * The column's value with the visitor's replacements. It keeps its shape. So that nothing is
   * missed, a list may stand where the path has one value, and one value where it has a list.
   */
  public @Nullable Object rewrite(@Nullable Object value, Visitor visitor) {
    return rewrite(value, 0, visitor);
  }

  private @Nullable Object rewrite(@Nullable Object value, int depth, Visitor visitor) {
    if (depth == parts.size()) {
      return visitor.replace(value);
    }
    Part part = parts.get(depth);
    if (part instanceof Member && value instanceof Map<?, ?> object) {
      return inObject(ObjectValue.of(object), depth, visitor);
    } else if (value instanceof List<?> list) {
      return part instanceof Member
          ? inList(list, new EveryItem(), depth, visitor)
          : inList(list, part, depth + 1, visitor);
    } else if (!(part instanceof Member) && value != null) {
      return rewrite(value, depth + 1, visitor);
    }
    visitor.endsEarly(value);
    return value;
  }

  private Object inObject(ObjectValue object, int depth, Visitor visitor) {
    @Nullable Object[] cells = object.copyOfCells();
    boolean found = false;
    for (int i = 0; i < cells.length; i++) {
      String member = object.names().get(i);
      int last = member.indexOf('.') < 0 ? depth + 1 : endOfMembers(depth);
      for (int end = depth + 1; end <= last; end++) {
        if (visitor.means(name(depth, end), member)) {
          cells[i] = rewrite(RawJson.valueOf(cells[i]), end, visitor);
          found = true;
        }
      }
    }
    if (!found) {
      visitor.endsEarly(object);
    }
    // Even an object without the member is made anew, as its JSON may repeat a name.
    return ObjectValue.of(object.names(), cells);
  }

  private Object inList(List<?> list, Part part, int next, Visitor visitor) {
    int from = part instanceof Item item ? item.in(list.size()) : 0;
    if (from < 0 || list.isEmpty()) {
      visitor.endsEarly(null);
      return list;
    }
    List<@Nullable Object> cells = new ArrayList<>(ListValue.cellsOf(list));
    int to = part instanceof Item ? from + 1 : cells.size();
    for (int index = from; index < to; index++) {
      cells.set(index, rewrite(list.get(index), next, visitor));
    }
    return ListValue.of(cells);
  }

  @Override
  public String toString() {
    return holder(parts.size());
  }
}
