package io.refinery.stream.context;

import java.util.List;
import java.util.Map;

/** The part of its sources that a version runs again, by topic. */
public record ReprocessingRange(int version, Map<String, InTopic> topics) {
  /**
   * The part of one topic.
   *
   * @param offsets where it begins, in each partition that has a record of that time or later
   * @param starts where the flow first began, for a partition of which it has read nothing
   */
  public record InTopic(Map<Integer, Long> offsets, List<Long> starts) {
    public long startOf(int partition) {
      return partition < starts.size() ? starts.get(partition) : 0;
    }
  }
}
