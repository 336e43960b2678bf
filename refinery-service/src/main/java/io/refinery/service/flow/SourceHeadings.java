package io.refinery.service.flow;

import io.refinery.contracts.flow.Format;
import io.refinery.engine.row.Heading;

/** Finds what is known of a topic's columns when a flow is published. It must be quick. */
@FunctionalInterface
public interface SourceHeadings {
  Heading of(String topic, Format format);
}
