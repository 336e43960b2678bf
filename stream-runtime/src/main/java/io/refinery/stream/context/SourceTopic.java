package io.refinery.stream.context;

/**
 * A topic that a flow reads.
 *
 * @param id differs for a topic that was deleted and made again
 */
public record SourceTopic(String name, String id, int partitions) {}
