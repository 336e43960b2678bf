package io.refinery.engine.value;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value of type {@code object} whose members are cells, as {@link RawJson} describes them. One
 * that comes of JSON is cut into members when it is first looked into.
 */
public final class ObjectValue extends AbstractMap<String, @Nullable Object> {
  public static final ObjectValue EMPTY = of(List.of(), new Object[0]);

  /** Up to here, a search through the names is quicker than building an index. */
  private static final int FEW_MEMBERS = 16;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Members(
      List<String> names, @Nullable Object[] cells, @Nullable Map<String, Integer> index) {}

  private final @Nullable RawJson raw;
  // Threads may race here: the members are immutable, and are at worst worked out twice.
  private @Nullable Members members;

  ObjectValue(RawJson raw) {
    this.raw = raw;
  }

  private ObjectValue(Members members) {
    raw = null;
    this.members = members;
  }

  /** Takes over the names, which all differ, and a cell for each. */
  public static ObjectValue of(List<String> names, @Nullable Object[] cells) {
    return new ObjectValue(new Members(names, cells, indexOf(names)));
  }

  public static ObjectValue of(Map<?, ?> object) {
    return object instanceof ObjectValue own
        ? own
        : of(object.keySet().stream().map(String::valueOf).toList(), object.values().toArray());
  }

  /** The members' names in order. The caller leaves the list alone. */
  public List<String> names() {
    return members().names;
  }

  public @Nullable Object cell(int position) {
    return members().cells[position];
  }

  /** The position of the member with just this name, or -1. */
  public int position(String name) {
    Members known = members();
    return known.index == null ? known.names.indexOf(name) : known.index.getOrDefault(name, -1);
  }

  /** The position of a name, matched exactly or else without regard to case, or -1. */
  public int find(String name) {
    int position = position(name);
    String folded = position < 0 ? Text.fold(name) : name;
    for (int i = 0; position < 0 && i < size(); i++) {
      position = Text.fold(names().get(i)).equals(folded) ? i : -1;
    }
    return position;
  }

  /** The members' cells, in an array that the caller may change. */
  public @Nullable Object[] copyOfCells() {
    return members().cells.clone();
  }

  /** This object with the cell in place of the member that {@link #find} gives, or at the end. */
  public ObjectValue with(String name, @Nullable Object cell) {
    int position = find(name);
    List<String> names = names();
    if (position < 0) {
      position = names.size();
      names = new ArrayList<>(names);
      names.add(name);
    }
    @Nullable Object[] cells = Arrays.copyOf(members().cells, names.size());
    cells[position] = cell;
    return of(names, cells);
  }

  @Nullable RawJson raw() {
    return raw;
  }

  @Override
  public int size() {
    return names().size();
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return name instanceof String text && position(text) >= 0;
  }

  @Override
  public @Nullable Object get(@Nullable Object name) {
    int position = name instanceof String text ? position(text) : -1;
    return position < 0 ? null : RawJson.valueOf(cell(position));
  }

  @Override
  public Set<Map.Entry<String, @Nullable Object>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return ObjectValue.this.size();
      }

      @Override
      public Iterator<Map.Entry<String, @Nullable Object>> iterator() {
        return new Entries();
      }
    };
  }

  private final class Entries implements Iterator<Map.Entry<String, @Nullable Object>> {
    private int next;

    @Override
    public boolean hasNext() {
      return next < size();
    }

    @Override
    public Map.Entry<String, @Nullable Object> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return new AbstractMap.SimpleImmutableEntry<String, @Nullable Object>(
          names().get(next), RawJson.valueOf(cell(next++)));
    }
  }

  private Members members() {
    Members known = members;
    if (known == null) {
      known = split(Objects.requireNonNull(raw));
      members = known;
    }
    return known;
  }

  private static Members split(RawJson raw) {
    List<String> names = new ArrayList<>(FEW_MEMBERS);
    List<@Nullable Object> cells = new ArrayList<>(FEW_MEMBERS);
    raw.split(names, cells);
    Map<String, Integer> index = indexOf(names);
    if (index == null ? allDiffer(names) : index.size() == names.size()) {
      return new Members(names, cells.toArray(), index);
    }
    // Of two members with one name the last stands, so that no step can miss the other.
    Map<String, @Nullable Object> last = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      last.put(names.get(i), cells.get(i));
    }
    return of(last).members();
  }

  private static boolean allDiffer(List<String> names) {
    long hashesSeen = 0;
    for (int i = 0; i < names.size(); i++) {
      long bit = 1L << names.get(i).hashCode();
      if ((hashesSeen & bit) != 0 && names.indexOf(names.get(i)) < i) {
        return false;
      }
      hashesSeen |= bit;
    }
    return true;
  }

  private static @Nullable Map<String, Integer> indexOf(List<String> names) {
    if (names.size() <= FEW_MEMBERS) {
      return null;
    }
    Map<String, Integer> index = new HashMap<>(2 * names.size());
    for (int i = 0; i < names.size(); i++) {
      index.put(names.get(i), i);
    }
    return index;
  }
}
