package io.refinery.service.connection;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connection;
import io.refinery.connectors.connection.ConnectionReference;
import io.refinery.connectors.connection.ConnectionVariables;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.connection.FileConnection;
import io.refinery.connectors.connection.FolderConnection;
import io.refinery.connectors.iceberg.IcebergUrl;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.project.Definitions;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connections of one project at one moment: its own, then the operator's. */
public final class ProjectConnections implements Connections {
  private static final String WORKSPACE = "workspace";

  private final ServerConnections server;
  private final Catalog catalog;
  private final String project;

  ProjectConnections(ServerConnections server, Catalog catalog, String project) {
    this.server = server;
    this.catalog = catalog;
    this.project = project;
  }

  @Override
  public @Nullable Connection find(String name) {
    ConnectionReference reference = reference(name);
    return reference == null ? null : reference.resolve(server.variables());
  }

  /** The connection without its secret, for another process. Null if there is none. */
  public @Nullable ConnectionReference reference(String name) {
    ConnectionDefinition own = definition(name);
    return own == null ? server.operators(name) : server.reference(name, own);
  }

  /** Told from the URL alone, so its secret need not be at hand. */
  public boolean isIceberg(String name) {
    ConnectionDefinition own = definition(name);
    return IcebergUrl.is(
        own == null
            ? server.variables().getOrDefault(ConnectionVariables.variable(name), "").strip()
            : own.url());
  }

  @Override
  public FileConnection workspace() {
    return new FolderConnection(WORKSPACE, Access.WRITE, server.workspaceOf(project));
  }

  public ConnectionReference workspaceReference() {
    return ServerConnections.folderReference(WORKSPACE, Access.WRITE, server.workspaceOf(project));
  }

  @Override
  public String fixForMissing(String name) {
    String nearest = Spelling.nearest(name, names());
    return nearest == null
        ? "create it with: refinery connection create " + name + " URL --project " + project
        : "did you mean \"" + nearest + "\"?";
  }

  List<String> names() {
    return Stream.concat(
            Definitions.names(catalog, ConnectionRules.KIND, project).stream(),
            server.operatorsNames().stream())
        .distinct()
        .sorted()
        .toList();
  }

  @Nullable ConnectionDefinition definition(String name) {
    StoredDefinition stored = Definitions.find(catalog, ConnectionRules.KIND, project, name);
    return stored == null ? null : ConnectionDefinition.parse(name, stored.getText());
  }
}
