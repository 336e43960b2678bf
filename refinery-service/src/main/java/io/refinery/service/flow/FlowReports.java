package io.refinery.service.flow;

import io.refinery.contracts.stored.StoredFlow;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.sink.SinkReconciler;
import io.refinery.stream.kafka.FlowStreams;
import io.refinery.stream.kafka.StreamReport;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** What flows are doing: their streams, and the sinks behind those. */
@Singleton
public record FlowReports(FlowStreams streams, SinkReconciler sinks) {
  /** Null for a flow that is not deployed. */
  @Nullable StreamReport of(StoredFlow flow, Catalog catalog) {
    StreamReport stream = flow.getVersion() == 0 ? null : streams.report(flow.getName());
    return stream == null ? null : sinks.addTo(stream, flow, catalog);
  }

  /** The same from what its stream last published, for those who go through all flows. */
  @Nullable StreamReport lastOf(StoredFlow flow, Catalog catalog) {
    StreamReport stream = flow.getVersion() == 0 ? null : streams.lastReport(flow.getName());
    return stream == null ? null : sinks.addTo(stream, flow, catalog);
  }
}
