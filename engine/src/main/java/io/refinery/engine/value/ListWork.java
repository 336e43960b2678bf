package io.refinery.engine.value;

import io.refinery.contracts.Limits;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts the items that one thread goes through for one row, in loops that may be inside each
 * other, and holds the item that each loop is at.
 */
public final class ListWork {
  public static final Failure TOO_MUCH =
      new Failure(
          "this goes through more list items for one row than the limit of " + Limits.LIST_WORK);

  private static final int CHARACTERS_AS_ONE_ITEM = 16;
  private static final ThreadLocal<ListWork> OF_THREAD = ThreadLocal.withInitial(ListWork::new);

  private final @Nullable Object[] items = new Object[Limits.NESTING + 1];
  private int loops;
  private long done;

  private ListWork() {}

  public static ListWork current() {
    return OF_THREAD.get();
  }

  /** Starts a loop, which {@link #leave} must end. The outermost one starts the count anew. */
  public static ListWork enter() {
    ListWork work = current();
    if (work.loops++ == 0) {
      work.done = 0;
    }
    return work;
  }

  public void leave() {
    loops--;
  }

  /** Counts so many items, and says whether that is still within the limit. */
  public boolean allows(long more) {
    done += more;
    return loops == 0 || done <= Limits.LIST_WORK;
  }

  /** The same for a value that a function may go through from end to end. */
  public boolean allowsReading(@Nullable Object value) {
    if (value instanceof String text) {
      return allows(text.length() / CHARACTERS_AS_ONE_ITEM);
    }
    RawJson raw = RawJson.behind(value);
    int size =
        value instanceof List<?> list
            ? list.size()
            : value instanceof Map<?, ?> object ? object.size() : 0;
    return allows(raw == null ? size : Math.max(size, raw.length() / CHARACTERS_AS_ONE_ITEM));
  }

  /** The cell that the loop at this level of an expression is at. */
  public @Nullable Object item(int level) {
    return items[level];
  }

  public void setItem(int level, @Nullable Object cell) {
    items[level] = cell;
  }
}
