package io.refinery.stream.version;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Source;
import java.util.List;

/**
 * One of a version's sources, with the topics and the format that were settled for it.
 *
 * @param place among the flow's sources, from 0
 */
public record StreamSource(
    int place, String name, Source definition, Subscription subscription, Format format) {
  /** A flow's only source, on one topic. */
  public StreamSource(Source definition, String topic, Format format) {
    this(0, Flow.LONE_SOURCE, definition, Subscription.of(List.of(topic)), format);
  }

  public boolean reads(String topic) {
    return subscription.includes(topic);
  }

  public StreamSource with(Format other) {
    return new StreamSource(place, name, definition, subscription, other);
  }
}
