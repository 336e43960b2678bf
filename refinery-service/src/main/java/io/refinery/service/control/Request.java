package io.refinery.service.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.stored.StoredCommand;
import io.refinery.service.catalog.BaseVersion;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.catalog.RequestAuthor;
import io.refinery.service.catalog.RequestConditions;
import io.refinery.service.flow.FlowDecisions;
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
  private static final int LONGEST_AUTHOR = 1_000;

  /** The id under which its sender awaits a reply, if it does. */
  @Nullable String id() {
    return header(ControllerClient.ID_HEADER, LONGEST_ID);
  }

  /** What tells this change when it comes again. One author's keys never meet another's. */
  @Nullable String idempotencyKey() {
    String key = header(RequestConditions.KEY_HEADER, LONGEST_ID);
    return key == null ? null : key + "/" + author();
  }

  /** The version of the thing that the change was based on, if its sender says. */
  @Nullable BaseVersion base() {
    String text = header(RequestConditions.BASE_HEADER, LONGEST_ID);
    return text == null ? null : BaseVersion.parse(name(), text);
  }

  /** The name of the thing that it is about. */
  String name() {
    return command == null ? FlowDecisions.nameIn(record.key()) : command.getName();
  }

  /** Kafka does not say who wrote a record, so another producer's name is its own word. */
  String author() {
    String named = header(RequestAuthor.HEADER, LONGEST_AUTHOR);
    if (named == null) {
      return "(control topic)";
    }
    return id() == null ? named + " (control topic)" : named;
  }

  private @Nullable String header(String name, int longest) {
    var header = record.headers().lastHeader(name);
    return header == null || header.value() == null || header.value().length > longest
        ? null
        : new String(header.value(), UTF_8);
  }
}
