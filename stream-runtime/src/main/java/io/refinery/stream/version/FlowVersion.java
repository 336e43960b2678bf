package io.refinery.stream.version;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.FrozenSchema;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.contracts.stored.StoredStepState;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.FlowNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An accepted version, with what was settled when it was accepted.
 *
 * @param sources in the order in which the flow has them
 * @param schemas by topic, what was settled about how the targets are written
 * @param reprocessing the latest that this version or an earlier one asked for
 * @param observations what the sample at publishing showed of the records
 * @param states where its keyed steps keep their state
 */
public record FlowVersion(
    int number,
    Flow flow,
    List<StreamSource> sources,
    Map<String, FrozenSchema> schemas,
    @Nullable StoredReprocessing reprocessing,
    Map<String, Map<String, Integer>> observations,
    List<StoredStepState> states) {
  /** One of which nothing but its sources is settled. */
  public FlowVersion(int number, Flow flow, List<StreamSource> sources) {
    this(number, flow, sources, Map.of(), null, Map.of(), List.of());
  }

  public @Nullable StreamSource source(String name) {
    for (StreamSource source : sources) {
      if (source.name().equals(name)) {
        return source;
      }
    }
    return null;
  }

  /**
   * The source for a record that was read under any version. An edit may have renamed its source,
   * or given that another topic; null if neither its name nor its topic says which is meant.
   */
  public @Nullable StreamSource sourceOf(String name, String topic) {
    if (sources.size() == 1 && sources.get(0).name().equals(name)) {
      return sources.get(0);
    }
    StreamSource named = source(name);
    if (named != null && named.subscription().topics().contains(topic)) {
      return named;
    }
    List<StreamSource> readers = sourcesOf(topic);
    return readers.size() == 1 ? readers.get(0) : named;
  }

  /** The sources that read a topic. */
  public List<StreamSource> sourcesOf(String topic) {
    return sources.stream().filter(source -> source.reads(topic)).toList();
  }

  /** Each topic that it writes, in the order of the flow's targets. */
  public List<StreamTarget> targets() {
    List<StreamTarget> targets = new ArrayList<>();
    FlowGraph graph = FlowGraph.of(flow);
    for (int place = 0; place < flow.targets().size(); place++) {
      Target target = flow.targets().get(place);
      List<StreamSource> own =
          graph.sourcesOf(graph.nodes(FlowNode.Kind.TARGET).get(place)).stream()
              .map(sources::get)
              .toList();
      for (String topic : target.topics()) {
        targets.add(
            new StreamTarget(
                place, target.through(topic), own.isEmpty() ? sources : own, schemas.get(topic)));
      }
    }
    return targets;
  }

  /** Whether its keyed steps tell composed from decomposed letters. */
  public boolean keysAsSpelt() {
    return LineageMigration.hasKeysAsSpelt(states)
        || states.stream().anyMatch(StoredStepState::getKeysAsSpelt);
  }
}
