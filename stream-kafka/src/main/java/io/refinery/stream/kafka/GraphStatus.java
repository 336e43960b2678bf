package io.refinery.stream.kafka;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.EdgeStatus;
import io.refinery.contracts.report.SourceStatus;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.FlowNode;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.StreamSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lays a flow's committed figures over the sources and edges of its newest version. */
final class GraphStatus {
  private final Deployment flow;

  /** Read once, as every flow's status is asked for each second. It is null for a line. */
  private final @Nullable FlowGraph graph;

  GraphStatus(Deployment flow) {
    this.flow = flow;
    graph = unlessLine(flow.newest().flow());
  }

  private static @Nullable FlowGraph unlessLine(Flow flow) {
    try {
      FlowGraph graph = FlowGraph.of(flow);
      return graph.isLine() ? null : graph;
    } catch (Refusal unknownHere) {
      // The flow's state says that it cannot run.
      return null;
    }
  }

  StreamReport addTo(StreamReport report, FlowProgress.Snapshot progress) {
    return new StreamReport(
        report.state(),
        report.reason(),
        report.lag(),
        report.counts(),
        report.windows(),
        report.sinks(),
        sources(progress),
        edges(progress));
  }

  /**
   * A source that an edit has renamed keeps its counts; one that it has removed is still listed.
   */
  private List<SourceStatus> sources(FlowProgress.Snapshot progress) {
    FlowVersion newest = flow.newest();
    StreamSource first = newest.sources().get(0);
    if (first.name().equals(Flow.LONE_SOURCE)
        && first.subscription().topics().size() == 1
        && graph == null) {
      return List.of();
    }
    Map<String, Counts> counts = new LinkedHashMap<>();
    newest.sources().forEach(source -> counts.put(source.name(), Counts.NONE));
    progress
        .countsBySource()
        .forEach((name, own) -> counts.merge(presentName(name, flow), own, Counts::plus));
    List<SourceStatus> sources = new ArrayList<>();
    counts.forEach(
        (name, own) -> {
          StreamSource source = newest.source(name);
          sources.add(
              new SourceStatus(
                  name,
                  source == null ? List.of() : topicsOf(source),
                  source == null,
                  progress.lags().getOrDefault(name, 0L),
                  own));
        });
    return sources;
  }

  private List<EdgeStatus> edges(FlowProgress.Snapshot progress) {
    if (graph == null) {
      return List.of();
    }
    Map<String, Long> rows = progress.positions().edges();
    return graph.edges().stream()
        .map(
            edge ->
                new EdgeStatus(
                    edge.fromName(), nameOf(edge.to()), rows.getOrDefault(edge.id(), 0L)))
        .toList();
  }

  private static String presentName(String name, Deployment flow) {
    if (flow.newest().source(name) != null) {
      return name;
    }
    String present = name;
    FlowVersion before = flow.versions().get(0);
    for (FlowVersion version : flow.versions()) {
      StreamSource gone = version.source(present) == null ? before.source(present) : null;
      for (StreamSource source : version.sources()) {
        if (gone != null
            && before.source(source.name()) == null
            && source.subscription().mayOverlap(gone.subscription())) {
          present = source.name();
          break;
        }
      }
      before = version;
    }
    return present;
  }

  private static List<String> topicsOf(StreamSource source) {
    String pattern = source.subscription().patternText();
    return pattern == null ? source.subscription().topics() : List.of(pattern);
  }

  private static String nameOf(FlowNode node) {
    return node.kind() == FlowNode.Kind.TARGET ? "targets[" + node.place() + "]" : node.id();
  }
}
