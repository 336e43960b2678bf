package io.refinery.engine.row;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something that follows from a row's column names, worked out once for each shape. */
public final class PerShape<T> {
  /** Input with ever-new field names must not fill the heap. */
  private static final int MOST_COLUMNS_REMEMBERED = 8_192;

  private record Entry<T>(Shape shape, T result) {}

  private final Function<Shape, T> function;
  private final Map<Shape, Entry<T>> entries = new ConcurrentHashMap<>();
  private final AtomicInteger columnsRemembered = new AtomicInteger();
  // Threads may race here: an entry is immutable, and a stale one only costs a look-up.
  private @Nullable Entry<T> last;

  public PerShape(Function<Shape, T> function) {
    this.function = function;
  }

  public T of(Shape shape) {
    Entry<T> entry = last;
    if (entry == null || entry.shape != shape) {
      entry = lookUp(shape);
      last = entry;
    }
    return entry.result;
  }

  private Entry<T> lookUp(Shape shape) {
    Entry<T> entry = entries.get(shape);
    if (entry == null) {
      if (columnsRemembered.getAndAdd(shape.size() + 1) > MOST_COLUMNS_REMEMBERED) {
        entries.clear();
        columnsRemembered.set(shape.size() + 1);
      }
      entry = new Entry<>(shape, function.apply(shape));
      entries.put(shape, entry);
    }
    return entry;
  }
}
