package io.refinery.stream.state;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that all {@link StateCache}s of a process share. */
public final class CacheBudget {
  private final long bytes;
  private final AtomicLong used = new AtomicLong();
  private final AtomicInteger users = new AtomicInteger();

  public CacheBudget(long bytes) {
    this.bytes = bytes;
  }

  /** What a cache of this size may hold: all that the others leave, and at least an equal share. */
  long allowance(long own) {
    return Math.max(bytes - used.get() + own, bytes / (users.get() + (own == 0 ? 1 : 0)));
  }

  void resized(long before, long now) {
    used.addAndGet(now - before);
    users.addAndGet(Long.signum(now) - Long.signum(before));
  }
}
