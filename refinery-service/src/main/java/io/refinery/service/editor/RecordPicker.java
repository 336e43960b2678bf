package io.refinery.service.editor;

import io.refinery.contracts.Limits;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Supplier;

/** Keeps the records of least rank that fit a sample together. */
final class RecordPicker {
  private record Pick(Line line, int bytes, long rank, long arrival) {}

  private final PriorityQueue<Pick> picks =
      new PriorityQueue<>(Comparator.comparingLong(Pick::rank).reversed());
  private long bytes;
  private long offered;
  private long leastDropped = Long.MAX_VALUE;

  void offer(long rank, int size, Supplier<Line> line) {
    offered++;
    if (rank >= leastDropped) {
      return;
    }
    picks.add(new Pick(line.get(), size, rank, offered));
    bytes += size;
    while (picks.size() > Limits.SAMPLE_ROWS || (bytes > Limits.SAMPLE_BYTES && picks.size() > 1)) {
      Pick dropped = picks.remove();
      bytes -= dropped.bytes;
      leastDropped = dropped.rank;
    }
  }

  boolean hasDropped() {
    return picks.size() < offered;
  }

  List<Line> lines() {
    return picks.stream().sorted(Comparator.comparingLong(Pick::arrival)).map(Pick::line).toList();
  }
}
