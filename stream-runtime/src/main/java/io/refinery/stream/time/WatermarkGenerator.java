package io.refinery.stream.time;

import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredWindows;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How far the times of one source partition's rows have come at each windowed step: to the time
 * that most of its latest records have reached. So a stray time, or a few, moves nothing.
 */
public final class WatermarkGenerator {
  private static final int LATEST_RECORDS = 7;
  private static final int MAJORITY = LATEST_RECORDS / 2 + 1;

  private final Map<String, List<Long>> latestTimes = new HashMap<>();
  private final Map<String, StoredMark> unsent = new HashMap<>();
  private long lastRecord;

  public WatermarkGenerator(StoredWindows saved) {
    saved.getLatestTimes().forEach((step, times) -> latestTimes.put(step, new ArrayList<>(times)));
    saved.getUnsent().forEach(mark -> unsent.put(mark.getStep(), mark));
  }

  /**
   * A row sets off for its windows. Gives its mark with the time that the partition has reached.
   */
  public StoredMark shipped(StoredMark ofRow, SourceRecord source) {
    String step = ofRow.getStep();
    if (source.replayContext().isReplay()) {
      return new StoredMark(step, ofRow.getVersion(), ofRow.getTime(), WatermarkTracker.NEVER, 0L);
    }
    List<Long> times = latestTimes.computeIfAbsent(step, id -> new ArrayList<>());
    if (source.row() != lastRecord || times.isEmpty()) {
      lastRecord = source.row();
      if (times.size() == LATEST_RECORDS) {
        times.remove(0);
      }
      times.add(ofRow.getTime());
    }
    StoredMark before = unsent.get(step);
    StoredMark mark =
        new StoredMark(
            step,
            Math.max(ofRow.getVersion(), before == null ? 0 : before.getVersion()),
            ofRow.getTime(),
            Math.max(
                reachedByMost(times), before == null ? WatermarkTracker.NEVER : reached(before)),
            source.timestamp());
    unsent.put(step, mark);
    return mark;
  }

  /** Release 0.1 sent only the latest time. */
  static long reached(StoredMark mark) {
    return mark.getReached() == null ? mark.getTime() : mark.getReached();
  }

  public boolean hasUnsent() {
    return !unsent.isEmpty();
  }

  /** The marks of the rows since the last call. They must follow those rows to every task. */
  public List<StoredMark> takeUnsent() {
    List<StoredMark> marks = List.copyOf(unsent.values());
    unsent.clear();
    return marks;
  }

  public void forget(String step) {
    latestTimes.remove(step);
  }

  public void save(StoredWindows.Builder windows) {
    Map<String, List<Long>> copy = new HashMap<>();
    latestTimes.forEach((step, times) -> copy.put(step, List.copyOf(times)));
    windows.setLatestTimes(copy).setUnsent(List.copyOf(unsent.values()));
  }

  private static long reachedByMost(List<Long> times) {
    if (times.size() < MAJORITY) {
      return WatermarkTracker.NEVER;
    }
    long[] sorted = new long[times.size()];
    Arrays.setAll(sorted, times::get);
    Arrays.sort(sorted);
    return sorted[sorted.length - MAJORITY];
  }
}
