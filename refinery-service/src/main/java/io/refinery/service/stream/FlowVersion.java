package io.refinery.service.stream;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;

/**
 * An accepted version, with what was settled when it was accepted.
 *
 * @param sourceTopic the topic that is read, also where the flow names another flow
 */
public record FlowVersion(int number, Flow flow, String sourceTopic, Format sourceFormat) {}
