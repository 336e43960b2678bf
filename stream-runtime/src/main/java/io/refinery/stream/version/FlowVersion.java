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
 * @param sourceTopic the topic that is read, also where the flow names another flow
 * @param schemas by topic, for the Avro targets whose schema could be settled
 * @param reprocessing the latest that this version or an earlier one asked for
 * @param observations what the sample at publishing showed of the records
 * @param states where its keyed steps keep their state
 */
public record FlowVersion(
    int number,
    Flow flow,
    String sourceTopic,
    Format sourceFormat,
    Map<String, RegisteredSchema> schemas,
    @Nullable StoredReprocessing reprocessing,
    Map<String, Map<String, Integer>> observations,
    List<StoredStepState> states) {
  public FlowVersion(int number, Flow flow, String sourceTopic, Format sourceFormat) {
    this(number, flow, sourceTopic, sourceFormat, Map.of(), null, Map.of(), List.of());
  }

  /** Whether it has state from release 0.1, which settled none and did not compose keys. */
  public boolean keysAsSpelt() {
    return states.isEmpty() || states.stream().anyMatch(StoredStepState::getKeysAsSpelt);
  }
}
