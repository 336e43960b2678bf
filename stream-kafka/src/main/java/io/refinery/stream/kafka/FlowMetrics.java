package io.refinery.stream.kafka;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowState;
import io.refinery.stream.ledger.Positions;
import io.refinery.stream.ledger.RejectCause;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** A flow's meters. All but the latency and the threads are the same on every instance. */
final class FlowMetrics {
  private static final int MOST_SERIES = 200;
  private static final String OTHER_STEPS = "(others)";
  private static final Duration[] LATENCIES =
      LongStream.of(100, 250, 500, 1_000, 2_500, 10_000, 60_000, 600_000, 3_600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterRegistry registry;
  private final String flow;
  private final List<Meter> meters = new ArrayList<>();
  private final MetricLabels<String> steps = new MetricLabels<>(MOST_SERIES, step -> OTHER_STEPS);
  private final MetricLabels<String> filters = new MetricLabels<>(MOST_SERIES, step -> OTHER_STEPS);
  private final MetricLabels<RejectCause> causes =
      new MetricLabels<>(MOST_SERIES, cause -> new RejectCause(OTHER_STEPS, cause.kind()));
  private final Set<Object> registered = new HashSet<>();
  private final Set<String> registeredFilters = new HashSet<>();
  private final Timer latency;
  private final GraphMetrics graph;
  private boolean removed;
  private volatile StreamReport report = new StreamReport(FlowState.WAITING, null, 0, Counts.NONE);
  private volatile Positions positions = Positions.NONE;
  private volatile Map<String, Long> open = Map.of();
  private volatile Map<RejectCause, Long> rejected = Map.of();
  private volatile Map<String, Long> filtered = Map.of();
  private volatile int version;
  private volatile int threads;
  private volatile long expiring;

  FlowMetrics(MeterRegistry registry, String flow) {
    this.registry = registry;
    this.flow = flow;
    graph = new GraphMetrics(registry, flow);
    latency =
        Timer.builder("refinery.flow.latency")
            .description("From the timestamp of a transaction's oldest record to its commit")
            .tag("flow", flow)
            .serviceLevelObjectives(LATENCIES)
            .register(registry);
  }

  synchronized void show(
      StreamReport latest, int number, int ownThreads, FlowProgress.Snapshot progress) {
    if (removed) {
      return;
    }
    Positions committed = progress.positions();
    // A counter that began at 0 before the ledger was read would show all history as one burst.
    boolean firstCounts = positions.all().isEmpty() && !committed.all().isEmpty();
    report = latest;
    version = number;
    threads = ownThreads;
    expiring = progress.expiring();
    positions = committed;
    open = steps.bound(committed.rejectedByStep());
    rejected = causes.bound(committed.rejectedEver());
    filtered = filters.bound(committed.filteredByStep());
    if (meters.isEmpty()) {
      registerGauges();
    }
    if (firstCounts) {
      registerCounters();
    }
    registerRejects();
    registerFilters();
    graph.show(latest.sources(), latest.edges());
  }

  /** Called once for each task's transaction, so that no record pays for it. */
  void noteLatency(long millis) {
    latency.record(Math.max(0, millis), TimeUnit.MILLISECONDS);
  }

  synchronized void remove() {
    removed = true;
    registry.remove(latency);
    graph.show(List.of(), List.of());
    meters.forEach(registry::remove);
  }

  private void registerRejects() {
    for (String step : open.keySet()) {
      if (registered.add(step)) {
        gauge(
            "rejects.open",
            "Rejects that are not settled",
            it -> it.open.getOrDefault(step, 0L),
            "step",
            step);
      }
    }
    for (RejectCause cause : rejected.keySet()) {
      if (registered.add(cause)) {
        counter(
            "rejects",
            "Rejects that were opened",
            it -> it.rejected.getOrDefault(cause, 0L),
            "step",
            cause.step(),
            "reason",
            cause.kind());
      }
    }
  }

  private void registerFilters() {
    for (String step : filtered.keySet()) {
      if (registeredFilters.add(step)) {
        counter(
            "rows.filtered",
            "Rows that a step has filtered out",
            it -> it.filtered.getOrDefault(step, 0L),
            "step",
            step);
      }
    }
  }

  private void registerCounters() {
    counter("records.read", "Source records read", it -> it.report.counts().in());
    gauge(
        "records.missed",
        "Offsets that were gone before they were read",
        it -> it.report.counts().missed());
    String ended = "Source records that have come to this end";
    counter("records", ended, it -> it.positions.timesOut(), "fate", "out");
    // A late match takes a join's row back from the filtered, and a counter must not fall.
    AtomicLong mostFiltered = new AtomicLong();
    counter(
        "records",
        ended,
        it -> mostFiltered.accumulateAndGet(it.report.counts().filtered(), Math::max),
        "fate",
        "filtered");
    counter("records", ended, it -> it.positions.timesRejected(), "fate", "rejected");
    counter(
        "windows",
        "Rows made by closing or correcting a window",
        it -> it.report.windows().closed());
  }

  private void registerGauges() {
    gauge("records.pending", "Source records on their way", it -> it.report.counts().pending());
    gauge("records.expiring", "Unread offsets that are about to expire", it -> it.expiring);
    gauge(
        "windows.rejected",
        "Rows of windows that are open rejects",
        it -> it.report.windows().rejected());
    gauge("flow.lag", "Source records not read yet", it -> it.report.lag());
    gauge("flow.version", "The version that takes new records", it -> it.version);
    gauge("flow.threads", "The threads that run the flow on this instance", it -> it.threads);
    for (FlowState state : FlowState.values()) {
      gauge(
          "flow.state",
          "1 for the state that the flow is in",
          it -> it.report.state() == state ? 1 : 0,
          "state",
          state.toString());
    }
  }

  private void counter(
      String name, String help, ToLongFunction<FlowMetrics> value, String... tags) {
    meters.add(
        FunctionCounter.builder("refinery." + name, this, it -> (double) value.applyAsLong(it))
            .description(help)
            .tag("flow", flow)
            .tags(tags)
            .register(registry));
  }

  private void gauge(String name, String help, ToLongFunction<FlowMetrics> value, String... tags) {
    meters.add(
        Gauge.builder("refinery." + name, () -> value.applyAsLong(this))
            .description(help)
            .tag("flow", flow)
            .tags(tags)
            .register(registry));
  }
}
