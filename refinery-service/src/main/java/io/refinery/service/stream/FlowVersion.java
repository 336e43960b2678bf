package io.refinery.service.stream;

import io.refinery.connectors.registry.RegisteredSchema;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.stored.StoredReprocessing;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An accepted version, with what was settled when it was accepted.
 *
 * @param sourceTopic the topic that is read, also where the flow names another flow
 * @param schemas by topic, for the Avro targets whose schema could be settled
 * @param reprocessing the latest that this version or an earlier one asked for
 */
public record FlowVersion(
    int number,
    Flow flow,
    String sourceTopic,
    Format sourceFormat,
    Map<String, RegisteredSchema> schemas,
    @Nullable StoredReprocessing reprocessing) {
  public FlowVersion(int number, Flow flow, String sourceTopic, Format sourceFormat) {
    this(number, flow, sourceTopic, sourceFormat, Map.of(), null);
  }
}
