package io.refinery.service.control;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.SinkStatus;
import io.refinery.contracts.stored.DatasetPart;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredFeed;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.sink.SinkReconciler;
import jakarta.inject.Singleton;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The meters of datasets and sinks. They show what is known already, and ask Kafka nothing. */
@Singleton
final class CatalogMetrics {
  private final SinkReconciler sinks;
  private final InstantSource clock;
  private final Figure datasetAge;
  private final Figure datasetRows;
  private final Figure datasetVersion;
  private final Figure datasetBehind;
  private final Figure sinkState;
  private final Figure sinkLag;

  CatalogMetrics(SinkReconciler sinks, MeterRegistry meters, InstantSource clock) {
    this.sinks = sinks;
    this.clock = clock;
    datasetAge = new Figure("dataset.age.seconds", "The time since it last changed", meters);
    datasetRows = new Figure("dataset.rows", "The rows of its current version", meters);
    datasetVersion = new Figure("dataset.version", "Its current version", meters);
    datasetBehind = new Figure("dataset.behind", "1 while it cannot follow its topic", meters);
    sinkState = new Figure("sink.state", "1 for the state that the sink is in", meters);
    sinkLag = new Figure("sink.lag", "Rows that the sink has yet to write", meters);
  }

  void refresh(Catalog catalog) {
    catalog.all(EntryKind.DATASET).forEach(dataset -> note(dataset, catalog));
    for (StoredFlow flow : catalog.all(EntryKind.FLOW)) {
      sinks.lastSeen(flow, catalog).forEach(sink -> note(flow.getName(), sink));
    }
    Stream.of(datasetAge, datasetRows, datasetVersion, datasetBehind, sinkState, sinkLag)
        .forEach(Figure::show);
  }

  private void note(StoredDataset dataset, Catalog catalog) {
    Tags tags = Tags.of("dataset", dataset.getName());
    StoredFeed feed = catalog.find(EntryKind.DATASET_FEED, dataset.getName());
    datasetAge.note(tags, Math.max(0, clock.millis() - dataset.getChangedAt()) / 1000);
    datasetRows.note(tags, dataset.getParts().stream().mapToLong(DatasetPart::getRows).sum());
    datasetVersion.note(tags, dataset.getVersion());
    datasetBehind.note(tags, feed != null && feed.getFault() != null ? 1 : 0);
  }

  private void note(String flow, SinkStatus sink) {
    Tags tags = Tags.of("flow", flow, "target", sink.target(), "connector", sink.connector());
    sinkLag.note(tags, sink.lag());
    for (FlowState state : FlowState.values()) {
      sinkState.note(tags.and("state", state.toString()), sink.state() == state ? 1 : 0);
    }
  }

  /** A gauge whose series stay registered while their values change, so no scrape misses one. */
  private static final class Figure {
    private final MultiGauge gauge;
    private Map<Tags, Long> next = new HashMap<>();
    private volatile Map<Tags, Long> shown = Map.of();

    Figure(String name, String help, MeterRegistry meters) {
      gauge = MultiGauge.builder("refinery." + name).description(help).register(meters);
    }

    void note(Tags tags, long value) {
      next.put(tags, value);
    }

    void show() {
      shown = next;
      next = new HashMap<>();
      gauge.register(
          shown.keySet().stream()
              .<MultiGauge.Row<?>>map(
                  tags -> MultiGauge.Row.of(tags, () -> shown.getOrDefault(tags, 0L)))
              .toList());
    }
  }
}
