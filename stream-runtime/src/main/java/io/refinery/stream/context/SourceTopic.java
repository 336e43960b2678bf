package io.refinery.stream.context;

import java.util.List;
import java.util.Map;

/**
 * A topic that a flow reads.
 *
 * @param id differs for a topic that was deleted and made again
 * @param laterStarts where those of its sources begin that start later than the others, by name
 */
public record SourceTopic(
    String name, String id, int partitions, Map<String, List<Long>> laterStarts) {
  public SourceTopic(String name, String id, int partitions) {
    this(name, id, partitions, Map.of());
  }

  /** Whether a record that is read for another source comes before this one's start. */
  public boolean precedesStartOf(String source, int partition, long offset) {
    List<Long> starts = laterStarts.get(source);
    return starts != null && partition < starts.size() && offset < starts.get(partition);
  }
}
