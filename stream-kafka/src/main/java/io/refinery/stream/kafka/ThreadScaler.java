package io.refinery.stream.kafka;

import io.refinery.stream.kafka.topology.TaskLoads.Load;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Decides how many threads a flow has on this instance. Each change is a rebalance, so it adds
 * threads only for a backlog that lasts, and gives them back only after a quiet while.
 */
final class ThreadScaler {
  private static final Duration BEHIND_FOR = Duration.ofSeconds(2);
  private static final Duration QUIET_FOR = Duration.ofSeconds(15);

  /** A backlog of this many records is worth a thread from the start. */
  private static final long LARGE_BACKLOG = 10_000;

  /** The shares of the time that steps take of a full thread, and of a busy partition's. */
  private static final double FULL = 0.4;

  private static final double BUSY = 0.2;

  private final int cores;
  private Duration crowdedFor = Duration.ZERO;
  private Duration quietFor = Duration.ZERO;
  private int mostNeeded;

  ThreadScaler(int cores) {
    this.cores = cores;
  }

  /**
   * @param backlogs the unread records of each of the flow's tasks
   * @param instances how many share those tasks
   */
  int atStart(List<Long> backlogs, int instances) {
    long busy = backlogs.stream().filter(backlog -> backlog >= LARGE_BACKLOG).count();
    return (int) Math.max(1, Math.min(cores, (busy + instances - 1) / instances));
  }

  /** The threads to have, given what this instance's tasks did in the time since the last look. */
  int after(Duration time, int threads, List<Load> loads, List<Long> backlogs) {
    Look look = new Look(time.toNanos(), backlogs);
    int busy = look.busy(loads);
    boolean crowded =
        loads.stream().collect(Collectors.groupingBy(Load::thread)).values().stream()
            .anyMatch(own -> look.share(own) > FULL && look.busy(own) > 1 && look.isBehind(own));
    int needed = Math.max(1, Math.max(busy, (int) Math.ceil(look.share(loads) / FULL)));
    boolean quiet = needed < threads && !(look.isBehind(loads) && busy > 1);
    crowdedFor = crowded ? crowdedFor.plus(time) : Duration.ZERO;
    quietFor = quiet ? quietFor.plus(time) : Duration.ZERO;
    mostNeeded = quiet ? Math.max(mostNeeded, needed) : 0;
    if (crowdedFor.compareTo(BEHIND_FOR) >= 0) {
      crowdedFor = Duration.ZERO;
      // Kafka Streams shares tasks out by their number, so two busy ones may need a third thread.
      int most = Math.min(cores, loads.size());
      return Math.max(threads, Math.min(most, Math.max(busy, threads + 1)));
    } else if (quietFor.compareTo(QUIET_FOR) >= 0) {
      quietFor = Duration.ZERO;
      int enough = mostNeeded;
      mostNeeded = 0;
      return enough;
    }
    return threads;
  }

  private record Look(long nanos, List<Long> backlogs) {
    double share(Collection<Load> loads) {
      return loads.stream().mapToLong(Load::nanos).sum() / (double) nanos;
    }

    /** Whether a task has more left than it has just done. */
    boolean isBehind(Collection<Load> loads) {
      return loads.stream()
          .anyMatch(load -> TopicLayout.offsetIn(backlogs, load.partition()) > load.records());
    }

    /** A flow that is held up has a backlog, and does nothing. */
    int busy(List<Load> loads) {
      return share(loads) <= BUSY
          ? 0
          : (int)
              loads.stream()
                  .map(List::of)
                  .filter(one -> isBehind(one) || share(one) > BUSY)
                  .count();
    }
  }
}
