package io.refinery.runner.spill;

import io.refinery.engine.workspace.Cursor;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Sorted cursors read as one. Among equal keys, those of an earlier cursor come first. */
final class Merge implements Cursor {
  private record Head(Cursor cursor, int rank) implements Comparable<Head> {
    @Override
    public int compareTo(Head other) {
      int byKey = Arrays.compareUnsigned(cursor.key(), other.cursor.key());
      return byKey != 0 ? byKey : Integer.compare(rank, other.rank);
    }
  }

  private final PriorityQueue<Head> waiting = new PriorityQueue<>();
  private @Nullable Head first;

  Merge(List<Cursor> cursors) {
    for (int rank = 0; rank < cursors.size(); rank++) {
      if (cursors.get(rank).hasEntry()) {
        waiting.add(new Head(cursors.get(rank), rank));
      }
    }
    first = waiting.poll();
  }

  @Override
  public boolean hasEntry() {
    return first != null;
  }

  @Override
  public byte[] key() {
    return Objects.requireNonNull(first).cursor.key();
  }

  @Override
  public byte[] value() {
    return Objects.requireNonNull(first).cursor.value();
  }

  @Override
  public void advance() {
    Head head = Objects.requireNonNull(first);
    head.cursor.advance();
    if (!head.cursor.hasEntry()) {
      first = waiting.poll();
    } else if (!waiting.isEmpty() && waiting.element().compareTo(head) < 0) {
      first = waiting.poll();
      waiting.add(head);
    }
  }
}
