package io.refinery.service.monitor;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.WebhookConnection;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.stored.StoredBreach;
import io.refinery.contracts.stored.StoredNotice;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.connection.ServerConnections;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Takes queued notices to their webhooks, each webhook's in order, and tries again until they
 * arrive.
 */
final class WebhookSender {
  private static final Logger LOG = Logger.getLogger(WebhookSender.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration LONGEST_REST = Duration.ofMinutes(1);
  private static final Duration GIVE_UP = Duration.ofDays(1);

  /** What a webhook receives. Chat services show its text. */
  record Message(
      String id,
      String event,
      String project,
      String flow,
      String monitor,
      String type,
      String since,
      @Nullable String ended,
      String detail,
      String text) {}

  private record Rest(Instant until, Duration length) {}

  private final Breaches breaches;
  private final ServerConnections connections;
  private final InstantSource clock;
  private final Map<String, Rest> resting = new HashMap<>();

  WebhookSender(Breaches breaches, ServerConnections connections, InstantSource clock) {
    this.breaches = breaches;
    this.connections = connections;
    this.clock = clock;
  }

  void deliver(Catalog catalog, BooleanSupplier isController) {
    List<StoredNotice> notices = catalog.all(EntryKind.NOTICE);
    breaches.keepOnly(notices);
    Set<String> held = new HashSet<>();
    for (StoredNotice notice : notices) {
      String webhook = notice.getBreach().getProject() + "/" + notice.getBreach().getWebhook();
      Rest rest = resting.get(webhook);
      if (held.contains(webhook) || (rest != null && clock.instant().isBefore(rest.until))) {
        held.add(webhook);
      } else if (!breaches.isDelivered(notice) && isController.getAsBoolean()) {
        if (send(notice, catalog)) {
          breaches.delivered(notice);
          resting.remove(webhook);
        } else {
          Duration length =
              rest == null
                  ? Duration.ofSeconds(1)
                  : Collections.min(List.of(rest.length.multipliedBy(2), LONGEST_REST));
          resting.put(webhook, new Rest(clock.instant().plus(length), length));
          held.add(webhook);
        }
      }
    }
  }

  /** Whether the notice is done with. */
  private boolean send(StoredNotice notice, Catalog catalog) {
    StoredBreach breach = notice.getBreach();
    Message message = messageOf(notice);
    try {
      if (!(connections.of(catalog, breach.getProject()).find(breach.getWebhook())
          instanceof WebhookConnection webhook)) {
        throw new DataRefusal("there is no webhook connection " + breach.getWebhook());
      }
      webhook.post(message.id, JSON.valueToTree(message).toString());
      return true;
    } catch (DataRefusal | DataFailure fault) {
      breaches.failed(notice, String.valueOf(fault.getMessage()));
      long queued = Objects.requireNonNullElse(notice.getEndedAt(), breach.getSince());
      boolean stale = clock.millis() - queued > GIVE_UP.toMillis();
      if (stale) {
        // Its text is left out, as that may quote records.
        LOG.warnf(
            "The message %s of %s is dropped after a day: %s",
            message.id, message.flow, fault.getMessage());
      }
      return stale;
    }
  }

  private static Message messageOf(StoredNotice notice) {
    StoredBreach breach = notice.getBreach();
    Long ended = notice.getEndedAt();
    return new Message(
        notice.getId().substring(notice.getId().lastIndexOf('/') + 1),
        ended == null ? "breached" : "recovered",
        breach.getProject(),
        breach.getFlow(),
        breach.getMonitor(),
        breach.getType(),
        Instant.ofEpochMilli(breach.getSince()).toString(),
        ended == null ? null : Instant.ofEpochMilli(ended).toString(),
        notice.getDetail(),
        // The detail stays out: it has names from records, which a chat would read as markup.
        "%s: the %s monitor %s"
            .formatted(
                breach.getFlow(),
                breach.getType(),
                ended == null ? "is breached" : "has recovered"));
  }
}
