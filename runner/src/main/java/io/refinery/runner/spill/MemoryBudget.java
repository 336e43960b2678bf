package io.refinery.runner.spill;

import io.refinery.engine.workspace.Allowance;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The memory that one run's steps share. Up to half can be pinned, by tables and by sorters that
 * are being read. Sorters that are being filled have the rest, and the largest makes room.
 */
final class MemoryBudget {
  /** Can move what it holds to disk at any time. */
  interface Spillable {
    long bytesHeld();

    void spill();
  }

  private final long bytes;
  private final Set<Spillable> spillables = new LinkedHashSet<>();
  private long pinned;
  private long held;

  MemoryBudget(long bytes) {
    this.bytes = bytes;
  }

  long bytes() {
    return bytes;
  }

  void enter(Spillable spillable) {
    spillables.add(spillable);
  }

  void leave(Spillable spillable) {
    if (spillables.remove(spillable)) {
      held -= spillable.bytesHeld();
    }
  }

  void grew(long more) {
    held += more;
    while (held > 0 && held + pinned > bytes) {
      Spillable largest =
          Collections.max(spillables, Comparator.comparingLong(Spillable::bytesHeld));
      held -= largest.bytesHeld();
      largest.spill();
    }
  }

  Allowance allowance() {
    return new Allowance() {
      private long taken;

      @Override
      public boolean take(long more) {
        if (pinned + more > bytes / 2) {
          return false;
        }
        taken += more;
        pinned += more;
        grew(0);
        return true;
      }

      @Override
      public void release() {
        pinned -= taken;
        taken = 0;
      }
    };
  }
}
