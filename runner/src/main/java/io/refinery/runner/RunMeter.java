package io.refinery.runner;

import io.refinery.contracts.report.RunProgress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** How far a run has come. The run's threads move it, and any other may look. */
public final class RunMeter {
  private final LongAdder rows = new LongAdder();
  private final Map<Integer, Long> written = new ConcurrentHashMap<>();
  private volatile String stage = "starting";
  private volatile boolean refining;
  private volatile @Nullable Double fraction;

  /** How many rows the target at this place in the flow has taken. It is whole once the run is. */
  public long written(int target) {
    return written.getOrDefault(target, 0L);
  }

  void countWritten(long[] rowsByTarget) {
    for (int target = 0; target < rowsByTarget.length; target++) {
      written.merge(target, rowsByTarget[target], Long::sum);
    }
  }

  public RunProgress progress() {
    return new RunProgress(stage, rows.sum(), fraction);
  }

  /** Before the run proper, a file is gone through to find its columns or to index it. */
  void read(String file, double share) {
    if (!refining) {
      stage = "reading " + file.substring(file.lastIndexOf('/') + 1);
    }
    fraction = share;
  }

  /** Forgets an attempt that went by the wrong types. */
  void restart() {
    rows.reset();
    written.clear();
  }

  void beginRefining() {
    refining = true;
    enter("refining");
  }

  void countRows(int count) {
    rows.add(count);
  }

  /** The input has ended. Steps that need all of it, and the targets, may still have work. */
  void beginFinishing() {
    enter("finishing");
  }

  private void enter(String next) {
    fraction = null;
    stage = next;
  }
}
