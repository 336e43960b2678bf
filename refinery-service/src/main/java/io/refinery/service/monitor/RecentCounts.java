package io.refinery.service.monitor;

import io.refinery.contracts.flow.Monitor;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.WindowCounts;
import io.refinery.contracts.stored.StoredBreach;
import io.refinery.stream.kafka.StreamReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The recent counts of one flow, for one monitor. They start afresh when the controller changes, so
 * a monitor that needs its whole window says nothing until it has seen one.
 */
final class RecentCounts {
  private static final int SAMPLES_IN_WINDOW = 600;

  private record Sample(
      Instant at, long arrived, long settled, long rejected, WindowCounts windows) {}

  private final Monitor monitor;
  private final Deque<Sample> samples = new ArrayDeque<>();
  private long arrived = -1;
  private Instant quietSince;
  private boolean heard;

  /**
   * Starts to watch.
   *
   * @param published when the flow's first version was accepted
   * @param open the monitor's breach, if one goes on from before
   */
  RecentCounts(Monitor monitor, Instant published, @Nullable StoredBreach open, Instant now) {
    this.monitor = monitor;
    quietSince = now;
    if (open != null) {
      arrived = open.getArrived();
    }
    if (monitor.type() == Monitor.Kind.REJECT_RATE
        && published.plus(monitor.window()).isAfter(now)) {
      samples.add(new Sample(published, 0, 0, 0, WindowCounts.NONE));
    }
  }

  /** Null while it cannot tell. */
  @Nullable Observation observe(StreamReport report, Instant now) {
    Counts counts = report.counts();
    long total = counts.in() + report.lag();
    if (arrived >= 0 && total > arrived) {
      quietSince = now;
      heard = true;
    }
    arrived = Math.max(arrived, total);
    if (monitor.type() == Monitor.Kind.SILENCE) {
      return silence(now);
    } else if (report.state() == FlowState.WAITING && total == 0 && monitor.above() != null) {
      // Its ledger may not have been read yet, and all its past would seem to come at once.
      return null;
    }
    Sample latest =
        new Sample(
            now, arrived, counts.in() - counts.pending(), counts.rejected(), report.windows());
    Sample first = keep(latest);
    return monitor.type() == Monitor.Kind.VOLUME
        ? volume(first, latest)
        : rejectRate(first, latest);
  }

  /** Gives the last sample from before the window, or else the first. */
  private Sample keep(Sample latest) {
    Duration spacing = monitor.window().dividedBy(SAMPLES_IN_WINDOW);
    if (samples.isEmpty() || !samples.getLast().at.plus(spacing).isAfter(latest.at)) {
      samples.add(latest);
    }
    Instant start = latest.at.minus(monitor.window());
    Sample first = samples.remove();
    while (!samples.isEmpty() && !samples.element().at.isAfter(start)) {
      first = samples.remove();
    }
    samples.addFirst(first);
    return first;
  }

  private @Nullable Observation silence(Instant now) {
    if (!quietSince.plus(monitor.window()).isAfter(now)) {
      return new Observation(
          true, "no record has arrived for " + Observation.window(monitor), arrived);
    }
    return heard ? new Observation(false, "records arrive again", arrived) : null;
  }

  private @Nullable Observation volume(Sample first, Sample latest) {
    long records = latest.arrived - first.arrived;
    String found = "%d records arrived in %s".formatted(records, Observation.window(monitor));
    if (monitor.above() != null && records > Observation.above(monitor)) {
      return new Observation(
          true, found + ", more than " + monitor.above().toPlainString(), arrived);
    } else if (first.at.plus(monitor.window()).isAfter(latest.at)) {
      return null;
    } else if (monitor.below() != null && records < monitor.below().doubleValue()) {
      return new Observation(
          true, found + ", fewer than " + monitor.below().toPlainString(), arrived);
    }
    return new Observation(false, found, arrived);
  }

  /** Records and the rows of windows are judged apart, as one window may hold many records. */
  private @Nullable Observation rejectRate(Sample first, Sample latest) {
    Observation records =
        share(latest.rejected - first.rejected, latest.settled - first.settled, "records");
    long rejected = latest.windows.rejected() - first.windows.rejected();
    long closed = latest.windows.closed() - first.windows.closed();
    // A sink may refuse a window's row after the sample in which it closed.
    Observation windows = share(rejected, Math.max(rejected, closed), "windows");
    return records == null || (windows != null && windows.isBreach()) ? windows : records;
  }

  private @Nullable Observation share(long rejected, long all, String what) {
    if (all <= 0) {
      return null;
    }
    // A replay takes rejects back.
    double rate = Math.max(0, rejected) / (double) all;
    return new Observation(
        rate > Observation.above(monitor),
        "%s of %d %s were rejected; the threshold is %s"
            .formatted(
                Observation.share(rate), all, what, Observation.share(Observation.above(monitor))),
        arrived);
  }
}
