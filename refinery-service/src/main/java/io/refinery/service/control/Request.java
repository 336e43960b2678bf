package io.refinery.service.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.stored.StoredCommand;
import io.refinery.service.catalog.Requests;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Something for the controller to decide.
 *
 * @param partition the name under which progress through its partition is kept
 * @param command null for a record of the control topic
 */
record Request(
    String partition, ConsumerRecord<byte[], byte[]> record, @Nullable StoredCommand command) {
  private static final int LONGEST_ID = 64;

  /** The id under which its sender awaits a reply, if it does. */
  @Nullable String id() {
    var header = record.headers().lastHeader(Requests.ID_HEADER);
    return header == null || header.value() == null || header.value().length > LONGEST_ID
        ? null
        : new String(header.value(), UTF_8);
  }
}
