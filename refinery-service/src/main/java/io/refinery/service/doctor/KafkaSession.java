package io.refinery.service.doctor;

import io.refinery.service.cluster.KafkaAccess;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A login that has worked, with the connection on which it did. */
record KafkaSession(
    KafkaAccess access, BrokerConnection broker, @Nullable String clusterId, Redactor redactor)
    implements AutoCloseable {
  /** For any one answer. */
  static final Duration PATIENCE = Duration.ofSeconds(15);

  @Override
  public void close() {
    broker.close();
  }
}
