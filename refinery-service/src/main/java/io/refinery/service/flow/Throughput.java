package io.refinery.service.flow;

import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.stream.kafka.StreamReport;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How fast each flow has read of late. Each instance measures it from the committed counts. */
public final class Throughput {
  private static final Duration INTERVAL = Duration.ofSeconds(5);
  private static final int KEPT = 60;

  private record Trace(String incarnation, long read, Instant at, List<Double> rates) {
    Trace then(long readNow, Instant now) {
      List<Double> more = new ArrayList<>(rates);
      more.add(Math.max(0, readNow - read) * 1_000.0 / Duration.between(at, now).toMillis());
      return new Trace(
          incarnation,
          readNow,
          now,
          List.copyOf(more.subList(Math.max(0, more.size() - KEPT), more.size())));
    }
  }

  private final Function<String, @Nullable StreamReport> reports;
  private final InstantSource clock;
  private volatile Map<String, Trace> traces = Map.of();

  public Throughput(Function<String, @Nullable StreamReport> reports, InstantSource clock) {
    this.reports = reports;
    this.clock = clock;
  }

  /** Takes a reading of each flow that is due one, and forgets all others. */
  public void observe(List<StoredFlow> flows) {
    Map<String, Trace> next = new HashMap<>();
    for (StoredFlow flow : flows) {
      Trace trace = flow.getVersion() == 0 ? null : read(flow.getName(), flow.getIncarnation());
      if (trace != null) {
        next.put(flow.getName(), trace);
      }
    }
    traces = next;
  }

  private @Nullable Trace read(String name, String incarnation) {
    Trace last = traces.get(name);
    Trace before = last != null && last.incarnation.equals(incarnation) ? last : null;
    Instant now = clock.instant();
    if (before != null && now.isBefore(before.at.plus(INTERVAL))) {
      return before;
    }
    StreamReport report = reports.apply(name);
    // A stream that is starting may not know its counts yet, and all of them would seem new.
    if (report == null || (report.state() == FlowState.WAITING && report.counts().in() == 0)) {
      return before;
    }
    long read = report.counts().in();
    return before == null ? new Trace(incarnation, read, now, List.of()) : before.then(read, now);
  }

  /** Records a second, oldest first. */
  public List<Double> of(String flow) {
    Trace trace = traces.get(flow);
    return trace == null ? List.of() : trace.rates;
  }
}
