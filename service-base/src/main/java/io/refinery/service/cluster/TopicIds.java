package io.refinery.service.cluster;

import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Positions and profiles are filed under topics' ids, so a cluster without them is refused. */
public final class TopicIds {
  private TopicIds() {}

  public static String of(TopicDescription topic) {
    Uuid id = topic.topicId();
    if (id == null || id.equals(Uuid.ZERO_UUID)) {
      throw new UnsupportedVersionException(
          "the cluster gives the topic "
              + topic.name()
              + " no id, so Refinery cannot tell it from others; it needs Kafka 2.8 or later, and an inter.broker.protocol.version as new");
    }
    return id.toString();
  }
}
