package io.refinery.sinks;

import org.apache.kafka.common.TopicPartition;

/** Another task has got in the way, so this one has to find out anew where it stands. */
public final class OwnershipLostException extends RuntimeException {
  public OwnershipLostException(String reason) {
    super(reason, null, false, false);
  }

  public static OwnershipLostException overtaken(TopicPartition partition) {
    return new OwnershipLostException("another task has taken over " + partition);
  }
}
