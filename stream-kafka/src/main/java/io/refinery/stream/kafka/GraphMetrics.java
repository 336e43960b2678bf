package io.refinery.stream.kafka;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.EdgeStatus;
import io.refinery.contracts.report.SourceStatus;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The meters of each source and edge of a flow that has several. They follow its edits. */
final class GraphMetrics {
  private final MultiGauge records;
  private final MultiGauge lag;
  private final MultiGauge rows;

  GraphMetrics(MeterRegistry registry, String flow) {
    records =
        gauge("refinery.source.records", "One source's counts, as in the status", flow, registry);
    lag = gauge("refinery.source.lag", "One source's records not read yet", flow, registry);
    rows = gauge("refinery.edge.rows", "Rows that have passed an edge", flow, registry);
  }

  void show(List<SourceStatus> sources, List<EdgeStatus> edges) {
    records.register(sources.stream().flatMap(GraphMetrics::countsOf).toList(), true);
    lag.register(
        sources.stream()
            .map(source -> MultiGauge.Row.of(Tags.of("source", source.name()), source.lag()))
            .toList(),
        true);
    rows.register(
        edges.stream()
            .map(
                edge ->
                    MultiGauge.Row.of(Tags.of("from", edge.from(), "to", edge.to()), edge.rows()))
            .toList(),
        true);
  }

  private static Stream<MultiGauge.Row<Number>> countsOf(SourceStatus source) {
    Counts own = source.counts();
    return Map.of(
            "in",
            own.in(),
            "out",
            own.out(),
            "filtered",
            own.filtered(),
            "rejected",
            own.rejected(),
            "pending",
            own.pending(),
            "missed",
            own.missed())
        .entrySet()
        .stream()
        .map(
            count ->
                MultiGauge.Row.of(
                    Tags.of("source", source.name(), "count", count.getKey()), count.getValue()));
  }

  private static MultiGauge gauge(String name, String help, String flow, MeterRegistry registry) {
    return MultiGauge.builder(name).description(help).tag("flow", flow).register(registry);
  }
}
