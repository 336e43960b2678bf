package io.refinery.service.connection;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.WebhookConnection;
import io.refinery.contracts.report.Listing;
import java.util.List;
import java.util.UUID;

record WebhookProbe(WebhookConnection webhook) implements ConnectionBrowser {
  @Override
  public String test() {
    String id = UUID.randomUUID().toString();
    webhook.post(
        id,
        "{\"id\":\"%s\",\"event\":\"test\",\"text\":\"Refinery can reach this webhook\"}"
            .formatted(id));
    return webhook.description() + " took a test message";
  }

  @Override
  public List<Listing.Item> browse(String path, int most) {
    throw new DataRefusal(
        "connection \"" + webhook.name() + "\" is a webhook, which holds nothing to list");
  }
}
