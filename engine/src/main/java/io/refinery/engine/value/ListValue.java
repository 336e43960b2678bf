package io.refinery.engine.value;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * A value of type {@code list} whose items are cells, as {@link RawJson} describes them. One that
 * comes of JSON is cut into items when it is first looked into.
 */
public final class ListValue extends AbstractList<@Nullable Object> implements RandomAccess {
  private record Items(List<?> cells) {}

  private final @Nullable RawJson raw;
  // Threads may race here: the items are immutable, and are at worst worked out twice.
  private @Nullable Items items;

  ListValue(RawJson raw) {
    this.raw = raw;
  }

  private ListValue(Items items) {
    raw = null;
    this.items = items;
  }

  /** Takes over a list of cells, which nobody may change afterwards. */
  public static ListValue of(List<?> cells) {
    return new ListValue(new Items(cells));
  }

  /** The cells of any list. The caller leaves them alone. */
  public static List<?> cellsOf(List<?> list) {
    return list instanceof ListValue own ? own.cells() : list;
  }

  @Nullable RawJson raw() {
    return raw;
  }

  @Override
  public int size() {
    return cells().size();
  }

  @Override
  public @Nullable Object get(int index) {
    return RawJson.valueOf(cells().get(index));
  }

  private List<?> cells() {
    Items known = items;
    if (known == null) {
      List<@Nullable Object> cells = new ArrayList<>();
      Objects.requireNonNull(raw).split(null, cells);
      known = new Items(cells);
      items = known;
    }
    return known.cells;
  }
}
