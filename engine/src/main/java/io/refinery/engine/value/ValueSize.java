package io.refinery.engine.value;

import io.refinery.contracts.Limits;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds the objects and lists that steps build to the size and depth of a record. They share their
 * parts, so a few steps could otherwise make one that no target can ever finish writing.
 */
public final class ValueSize {
  private static final Failure TOO_DEEP =
      new Failure("the record would be nested more than " + Limits.NESTING + " levels deep");
  private static final Failure TOO_LARGE =
      new Failure(
          "the value would be larger than the limit of %d MiB"
              .formatted(Limits.RECORD_BYTES >> 20));

  private long bytes;
  private long visited;

  private ValueSize() {}

  /** Why a cell cannot stand inside so many objects and lists, the record included, or null. */
  public static @Nullable Failure excess(@Nullable Object cell, int levelsAbove) {
    if (!(cell instanceof Map || cell instanceof List || cell instanceof RawJson)) {
      return null;
    }
    ValueSize size = new ValueSize();
    Failure excess = size.add(cell, Limits.NESTING - levelsAbove);
    return ListWork.current().allows(size.visited) ? excess : ListWork.TOO_MUCH;
  }

  /** The value, or a failure if a column cannot hold it. */
  public static Object bounded(Object value) {
    Failure excess = excess(value, 1);
    return excess == null ? value : excess;
  }

  private @Nullable Failure add(@Nullable Object cell, int levelsLeft) {
    visited++;
    bytes += 2;
    RawJson raw = RawJson.behind(cell);
    Iterable<?> inside = null;
    if (raw != null) {
      bytes += raw.length();
      if (raw.isDeeperThan(levelsLeft)) {
        return TOO_DEEP;
      }
    } else if (cell instanceof Map<?, ?> map) {
      ObjectValue object = ObjectValue.of(map);
      object.names().forEach(name -> bytes += name.length());
      inside = Arrays.asList(object.copyOfCells());
    } else if (cell instanceof List<?> list) {
      inside = ListValue.cellsOf(list);
    } else {
      bytes +=
          cell instanceof String text
              ? text.length()
              : cell instanceof Bytes held ? held.array().length : 0;
    }
    if (bytes > Limits.RECORD_BYTES) {
      return TOO_LARGE;
    }
    return inside == null ? null : levelsLeft <= 0 ? TOO_DEEP : addAll(inside, levelsLeft - 1);
  }

  private @Nullable Failure addAll(Iterable<?> cells, int levelsLeft) {
    for (Object cell : cells) {
      Failure excess = add(cell, levelsLeft);
      if (excess != null) {
        return excess;
      }
    }
    return null;
  }
}
