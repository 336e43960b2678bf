package io.refinery.engine.row;

import io.refinery.engine.value.Text;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The names of a row's columns, in order. Rows with the same columns share one shape, so whatever
 * follows from the names is worked out once ({@link PerShape}). Dropping, moving and renaming swap
 * the shape and leave the values where they are.
 */
public final class Shape {
  public static final int ABSENT = -1;
  public static final Shape EMPTY = of(List.of());

  private final String[] names;
  private final int[] cells;
  private final int width;
  private final @Nullable Opened opened;
  private volatile @Nullable Index index;

  private record Index(Map<String, Integer> exact, Map<String, Integer> folded) {}

  /** An object or list whose insides stand in these cells while a step works on them. */
  private record Opened(String holder, int firstCell, int endCell, @Nullable Opened earlier) {}

  Shape(String[] names, int[] cells, int width) {
    this(names, cells, width, null);
  }

  private Shape(String[] names, int[] cells, int width, @Nullable Opened opened) {
    this.opened = opened;
    this.names = names;
    this.cells = cells;
    this.width = width;
  }

  public static Shape of(List<String> names) {
    int[] cells = IntStream.range(0, names.size()).toArray();
    return new Shape(names.toArray(String[]::new), cells, cells.length);
  }

  public int size() {
    return names.length;
  }

  public String name(int position) {
    return names[position];
  }

  public List<String> names() {
    return List.of(names);
  }

  /** The position of a name, matched exactly or else without regard to case, or {@link #ABSENT}. */
  public int find(String name) {
    Index known = index();
    Integer exact = known.exact.get(name);
    return exact != null ? exact : known.folded.getOrDefault(Text.fold(name), ABSENT);
  }

  /** This shape with one more column, at the end. */
  public Shape with(String name) {
    return with(List.of(name));
  }

  public Shape with(List<String> more) {
    String[] longerNames = Arrays.copyOf(names, size() + more.size());
    int[] longerCells = Arrays.copyOf(cells, longerNames.length);
    for (int i = 0; i < more.size(); i++) {
      longerNames[size() + i] = more.get(i);
      longerCells[size() + i] = width + i;
    }
    return new Shape(longerNames, longerCells, width + more.size(), opened);
  }

  /** This shape with more columns at the end, which are the insides of an object or a list. */
  public Shape opening(String holder, List<String> insides) {
    Shape wider = with(insides);
    return new Shape(
        wider.names, wider.cells, wider.width, new Opened(holder, width, wider.width, opened));
  }

  /** Whether the object or list of this name has been opened into columns. */
  public boolean isOpen(String holder) {
    Opened each = opened;
    while (each != null && !each.holder.equalsIgnoreCase(holder)) {
      each = each.earlier;
    }
    return each != null;
  }

  /**
   * What a column's name starts with because it is a member of an object, such as {@code user.}.
   */
  public String prefix(int position) {
    for (Opened each = opened; each != null; each = each.earlier) {
      if (cells[position] >= each.firstCell && cells[position] < each.endCell) {
        int dot = each.holder.length();
        return names[position].startsWith(".", dot) ? names[position].substring(0, dot + 1) : "";
      }
    }
    return "";
  }

  /** A column's name, which for a member of an object is the last part of its path. */
  public String ownName(int position) {
    return names[position].substring(prefix(position).length());
  }

  /** This shape with more columns, the first of them at this position. */
  public Shape with(List<String> more, int position) {
    IntStream upToLast =
        IntStream.concat(
            IntStream.range(0, position), IntStream.range(size(), size() + more.size()));
    return with(more).pick(IntStream.concat(upToLast, IntStream.range(position, size())).toArray());
  }

  /** The columns at these positions, in this order. */
  public Shape pick(int[] positions) {
    return new Shape(
        Arrays.stream(positions).mapToObj(this::name).toArray(String[]::new),
        Arrays.stream(positions).map(this::cell).toArray(),
        width,
        opened);
  }

  /** The columns whose positions pass the test. */
  public Shape keep(IntPredicate position) {
    return pick(IntStream.range(0, size()).filter(position).toArray());
  }

  /** The same columns under other names, one for each. */
  public Shape named(List<String> newNames) {
    if (newNames.size() != size()) {
      throw new IllegalArgumentException(size() + " names are needed");
    }
    return new Shape(newNames.toArray(String[]::new), cells, width, opened);
  }

  /** Where a row keeps this position's value. Its input's fields are its first cells. */
  public int cell(int position) {
    return cells[position];
  }

  /** How many cells a row of this shape needs. */
  public int width() {
    return width;
  }

  private Index index() {
    Index known = index;
    if (known == null) {
      known = new Index(new HashMap<>(), new HashMap<>());
      for (int i = 0; i < names.length; i++) {
        known.exact.putIfAbsent(names[i], i);
        known.folded.putIfAbsent(Text.fold(names[i]), i);
      }
      index = known;
    }
    return known;
  }

  @Override
  public String toString() {
    return Arrays.toString(names);
  }
}
