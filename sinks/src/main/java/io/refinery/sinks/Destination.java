package io.refinery.sinks;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Where a task writes, and where it keeps how far it has got. After any exception it is closed, and
 * a new one takes over.
 */
public interface Destination extends AutoCloseable {
  /** Takes a partition from any earlier owner, and gives its next offset, if it has one. */
  OptionalLong claim(TopicPartition partition);

  /**
   * Takes the next records, of which there may be none. For each partition that has moved on, it
   * gives the offset before which all is safely written.
   */
  Map<TopicPartition, Long> write(List<SinkRecord> records);

  @Override
  void close();
}
