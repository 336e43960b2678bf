package io.refinery.stream.context;

import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.record.RecordLimits;
import io.refinery.stream.state.CacheBudget;
import java.time.Clock;
import java.util.List;
import org.apache.commons.codec.digest.MurmurHash2;

/**
 * What all of a flow's tasks share.
 *
 * @param topics all that the sources read; task n has partition n of each
 * @param keySpread how many tasks hold keys; it stays as the source grows
 */
public record TaskContext(
    List<SourceTopic> topics,
    String shuffleTopic,
    String commandsTopic,
    int keySpread,
    RecordLimits limits,
    CacheBudget cache,
    RecordFormats formats,
    Supervision supervision,
    Clock clock) {
  /** The task that holds a key's state. */
  public int ownerOf(byte[] key) {
    return (hashOf(key) & Integer.MAX_VALUE) % keySpread;
  }

  /** That of Kafka's partitioner. It says where state lies, and so can never change. */
  public static int hashOf(byte[] key) {
    return MurmurHash2.hash32(key, key.length);
  }

  /** How many tasks read source records. */
  public int tasks() {
    int most = 0;
    for (SourceTopic topic : topics) {
      most = Math.max(most, topic.partitions());
    }
    return most;
  }

  /** There are none in a topic that the flow no longer reads. */
  public int partitionsOf(String name) {
    for (SourceTopic topic : topics) {
      if (topic.name().equals(name)) {
        return topic.partitions();
      }
    }
    return 0;
  }

  /** The topics in which a task has a partition. */
  public List<SourceTopic> topicsOf(int task) {
    return topics.stream().filter(topic -> task < topic.partitions()).toList();
  }
}
