package io.refinery.service.profile;

import io.refinery.contracts.UnavailableException;
import io.refinery.service.cluster.Cluster;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.jboss.logging.Logger;

/** The topics that existed a moment ago, for the controller to match patterns against. */
@Singleton
public final class TopicNames {
  private static final Duration RECENT = Duration.ofSeconds(3);
  private static final Logger LOG = Logger.getLogger(TopicNames.class);

  private final Cluster cluster;
  private Set<String> names = Set.of();
  private Instant due = Instant.MIN;

  public TopicNames(Cluster cluster) {
    this.cluster = cluster;
  }

  /** The last that were seen stand while Kafka does not say; before any, those that are given. */
  Set<String> recent(Collection<String> otherwise) {
    if (Instant.now().isAfter(due)) {
      try {
        names = cluster.topicNames();
      } catch (UnavailableException | KafkaException away) {
        LOG.debug("The topics cannot be listed", away);
      }
      due = Instant.now().plus(RECENT);
    }
    return names.isEmpty() ? Set.copyOf(otherwise) : names;
  }
}
