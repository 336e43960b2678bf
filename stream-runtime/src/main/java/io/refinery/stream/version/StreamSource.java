package io.refinery.stream.version;

import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Source;
import io.refinery.stream.record.SourceRecord;

/** One of a version's sources, with the topics and the format that were settled for it. */
public record StreamSource(
    String name, Source definition, Subscription subscription, Format format) {
  /** A flow's only source, on one topic. */
  public StreamSource(Source definition, String topic, Format format) {
    this(SourceRecord.LONE_SOURCE, definition, Subscription.of(topic), format);
  }

  public boolean reads(String topic) {
    return subscription.includes(topic);
  }
}
