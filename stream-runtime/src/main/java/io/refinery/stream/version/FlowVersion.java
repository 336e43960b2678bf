package io.refinery.stream.version;

import io.refinery.connectors.registry.RegisteredSchema;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.contracts.stored.StoredStepState;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An accepted version, with what was settled when it was accepted.
 *
 * @param sources in the order in which the flow has them
 * @param schemas by topic, for the Avro targets whose schema could be settled
 * @param reprocessing the latest that this version or an earlier one asked for
 * @param observations what the sample at publishing showed of the records
 * @param states where its keyed steps keep their state
 */
public record FlowVersion(
    int number,
    Flow flow,
    List<StreamSource> sources,
    Map<String, RegisteredSchema> schemas,
    @Nullable StoredReprocessing reprocessing,
    Map<String, Map<String, Integer>> observations,
    List<StoredStepState> states) {
  /** That of a flow with one source, on one topic. */
  public FlowVersion(int number, Flow flow, String topic, Format format) {
    this(
        number,
        flow,
        List.of(new StreamSource(flow.source(), topic, format)),
        Map.of(),
        null,
        Map.of(),
        List.of());
  }

  public Format sourceFormat() {
    return sources.get(0).format();
  }

  public @Nullable StreamSource source(String name) {
    for (StreamSource source : sources) {
      if (source.name().equals(name)) {
        return source;
      }
    }
    return null;
  }

  /** The sources that read a topic. */
  public List<StreamSource> sourcesOf(String topic) {
    return sources.stream().filter(source -> source.reads(topic)).toList();
  }

  /** The sources whose rows can reach the target at this place. */
  public List<StreamSource> sourcesOfTarget(int target) {
    return sources;
  }

  /** Whether it has state from release 0.1, which settled none and did not compose keys. */
  public boolean keysAsSpelt() {
    return states.isEmpty() || states.stream().anyMatch(StoredStepState::getKeysAsSpelt);
  }
}
