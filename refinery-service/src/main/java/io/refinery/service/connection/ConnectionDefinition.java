package io.refinery.service.connection;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.WebhookConnection;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.value.Text;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.project.YamlText;
import org.jspecify.annotations.Nullable;

/** A connection as it is made through the API. It never holds a secret. */
public record ConnectionDefinition(
    @Param("What the connection is for.") @Nullable String description,
    @Param("Where it leads: a JDBC, iceberg:, file: or s3:// URL, or a webhook's.") String url,
    @Param("The name of the secret that is its password or secret key.") @Nullable String secret,
    @Param(value = "Whether it is for reading, or for writing too.", otherwise = "read")
        Access access) {

  public ConnectionDefinition {
    // There is nothing else to do with a webhook.
    access = WebhookConnection.isUrl(url) ? Access.WRITE : access;
  }

  /** A refusal shows none of the text, into which a password may have been typed. */
  static ConnectionDefinition parse(String name, String text) {
    try {
      return Binder.bind(Documents.parse(text), ConnectionDefinition.class);
    } catch (Refusal refusal) {
      throw DeclinedException.refused(
          name,
          "connection \"%s\": line %d is not understood; a connection has url, and may have secret (a name), access (read or write) and description"
              .formatted(name, refusal.problems().get(0).line(text)));
    }
  }

  String text() {
    return new YamlText()
        .put("description", description)
        .put("url", url)
        .put("secret", secret)
        .put("access", Text.lower(access.name()))
        .toString();
  }
}
