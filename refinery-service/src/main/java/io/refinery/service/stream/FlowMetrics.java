package io.refinery.service.stream;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowState;
import io.refinery.service.stream.ledger.Positions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/** A flow's meters. They show committed figures, so every instance gives the same. */
final class FlowMetrics {
  private final MeterRegistry registry;
  private final String flow;
  private final List<Meter> meters = new ArrayList<>();
  private final Set<String> steps = new HashSet<>();
  private boolean removed;
  private volatile StreamReport report = new StreamReport(FlowState.WAITING, null, 0, Counts.NONE);
  private volatile Map<String, Long> rejectedByStep = Map.of();
  private volatile int version;

  FlowMetrics(MeterRegistry registry, String flow) {
    this.registry = registry;
    this.flow = flow;
  }

  synchronized void show(StreamReport latest, int number, Positions positions) {
    if (removed) {
      return;
    }
    report = latest;
    version = number;
    rejectedByStep = positions.rejectedByStep();
    if (meters.isEmpty()) {
      register();
    }
    for (String step : rejectedByStep.keySet()) {
      if (steps.add(step)) {
        counter(
            "rejects",
            "Source records rejected, by step",
            it -> it.rejectedByStep.getOrDefault(step, 0L),
            "step",
            step);
      }
    }
  }

  synchronized void remove() {
    removed = true;
    meters.forEach(registry::remove);
  }

  private void register() {
    counter("records.read", "Source records read", it -> it.report.counts().in());
    String ended = "Source records that have come to their end";
    counter("records", ended, it -> it.report.counts().out(), "fate", "out");
    counter("records", ended, it -> it.report.counts().filtered(), "fate", "filtered");
    counter("records", ended, it -> it.report.counts().rejected(), "fate", "rejected");
    gauge("records.pending", "Source records on their way", it -> it.report.counts().pending());
    gauge("flow.lag", "Source records not read yet", it -> it.report.lag());
    gauge("flow.version", "The version that takes new records", it -> it.version);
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
