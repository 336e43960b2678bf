package io.refinery.sinks;

import org.apache.kafka.common.TopicPartition;

/** Another task has got in the way, so this one has to find out anew where it stands. */
public final class Setback extends RuntimeException {
  public Setback(String reason) {
    super(reason, null, false, false);
  }

  public static Setback overtaken(TopicPartition partition) {
    return new Setback("another task has taken over " + partition);
  }
}
