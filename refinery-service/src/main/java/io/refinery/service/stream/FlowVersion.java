package io.refinery.service.stream;

import io.refinery.connectors.registry.RegisteredSchema;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import java.util.Map;

/**
 * An accepted version, with what was settled when it was accepted.
 *
 * @param sourceTopic the topic that is read, also where the flow names another flow
 * @param schemas by topic, for the Avro targets whose schema could be settled
 */
public record FlowVersion(
    int number,
    Flow flow,
    String sourceTopic,
    Format sourceFormat,
    Map<String, RegisteredSchema> schemas) {
  public FlowVersion(int number, Flow flow, String sourceTopic, Format sourceFormat) {
    this(number, flow, sourceTopic, sourceFormat, Map.of());
  }
}
