package io.refinery.service.connection;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.ConnectionVariables;
import io.refinery.connectors.connection.WebhookConnection;
import io.refinery.connectors.iceberg.IcebergUrl;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.engine.step.Secrets;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.project.DefinitionDecisions;
import io.refinery.service.project.DefinitionRules;
import io.refinery.service.project.ProjectContents;
import java.util.List;

/** What holds for the connections that are made through the API. */
public record ConnectionRules(ServerConnections server, ProjectContents contents)
    implements DefinitionRules {
  static final String KIND = "connection";

  @Override
  public String kind() {
    return KIND;
  }

  /** What is stored is written afresh, so that no comment can carry a password along. */
  @Override
  public String admit(String name, String text) {
    ConnectionDefinition definition = ConnectionDefinition.parse(name, text);
    try {
      ApiUrls.check(name, definition.url());
      requireSecret(name, definition);
      server.reference(name, definition).resolve(server.variables());
    } catch (DataRefusal refusal) {
      throw DeclinedException.refused(name, String.valueOf(refusal.getMessage()));
    }
    return definition.text();
  }

  /** The secret's name is not repeated: it may be the password itself, typed in its place. */
  private void requireSecret(String name, ConnectionDefinition definition) {
    String secret = definition.secret();
    if (secret != null && definition.url().startsWith("file:")) {
      throw new DataRefusal("connection \"" + name + "\": a folder has no secret; leave it out");
    } else if (secret != null && Secrets.in(server.variables()).find(secret) == null) {
      throw new DataRefusal(
          "connection \""
              + name
              + "\": the server has no secret of that name; for a secret called db, set REFINERY_SECRET_DB where the server starts");
    }
  }

  @Override
  public void check(StoredDefinition stored, Catalog catalog) {
    String name = stored.getName();
    ConnectionDefinition after = ConnectionDefinition.parse(name, stored.getText());
    ConnectionDefinition before = server.of(catalog, stored.getProject()).definition(name);
    new SecretHosts(server.variables()).requireBound(name, after, catalog);
    if (before == null) {
      requireNotOperators(server, name);
      return;
    }
    List<String> users = usersOf(stored, catalog);
    boolean narrower = before.access() == Access.WRITE && after.access() == Access.READ;
    if (!users.isEmpty()
        && (narrower
            || before.url().startsWith("jdbc:") != after.url().startsWith("jdbc:")
            || IcebergUrl.is(before.url()) != IcebergUrl.is(after.url())
            || WebhookConnection.isUrl(before.url()) != WebhookConnection.isUrl(after.url()))) {
      throw DeclinedException.refused(
          name,
          "the connection %s is in use by %s, so it cannot %s"
              .formatted(
                  name,
                  DefinitionDecisions.some(users),
                  narrower
                      ? "stop being for writing"
                      : "change between a database, Iceberg, files and a webhook"));
    }
  }

  @Override
  public void leaving(StoredDefinition stored, CatalogChanges changes) {
    new SecretHosts(server.variables())
        .remember(ConnectionDefinition.parse(stored.getName(), stored.getText()), changes);
  }

  static void requireNotOperators(ServerConnections server, String name) {
    if (server.operators(name) != null) {
      throw DeclinedException.refused(
          name,
          "the connection %s comes from the server's settings, and is changed only there, as %s"
              .formatted(name, ConnectionVariables.variable(name)));
    }
  }

  @Override
  public List<String> usersOf(StoredDefinition stored, Catalog catalog) {
    return contents.usersOf(catalog, stored.getProject(), stored.getName());
  }
}
