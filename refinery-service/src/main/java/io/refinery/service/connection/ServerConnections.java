package io.refinery.service.connection;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.ConnectionReference;
import io.refinery.connectors.connection.ConnectionUrls;
import io.refinery.connectors.connection.ConnectionVariables;
import io.refinery.connectors.iceberg.IcebergUrl;
import io.refinery.connectors.store.FolderStore;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.flow.Names;
import io.refinery.engine.step.Secrets;
import io.refinery.engine.value.Text;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the operator has settled about connections.
 *
 * @param workspace where the files are that name no connection
 * @param folders where else a connection that is made through the API may lead
 * @param readOnly the names of the operator's connections that are only for reading
 * @param variables the secrets and the operator's connections, as environment variables
 * @param apart whether each project has a folder of its own in the workspace
 */
public record ServerConnections(
    Path workspace,
    List<Path> folders,
    List<String> readOnly,
    Map<String, String> variables,
    boolean apart) {

  public ServerConnections {
    workspace = workspace.toAbsolutePath();
  }

  public ServerConnections(
      Path workspace, List<Path> folders, List<String> readOnly, Map<String, String> variables) {
    this(workspace, folders, readOnly, variables, false);
  }

  /** Where a project's files are that name no connection. */
  public Path workspaceOf(String project) {
    if (!apart) {
      return workspace;
    }
    DeclinedException.unlessValid(project);
    try {
      return Files.createDirectories(workspace.resolve(project));
    } catch (IOException e) {
      throw new DataFailure("the workspace of the project " + project + " cannot be made", e);
    }
  }

  /** A server with a workspace, and no secrets or connections of its own. */
  public static ServerConnections in(Path workspace) {
    return new ServerConnections(workspace, List.of(), List.of(), Map.of());
  }

  /** The connections that a project's flows and jobs can name. */
  public ProjectConnections of(Catalog catalog, String project) {
    return new ProjectConnections(this, catalog, project);
  }

  /** Another maker's message, which may quote a secret that it was given. */
  public String withoutSecrets(String message) {
    String clean = message;
    for (Map.Entry<String, String> each : variables.entrySet()) {
      if (each.getKey().startsWith(Secrets.variable("")) && !each.getValue().isBlank()) {
        clean = clean.replace(each.getValue(), "[hidden]");
      }
    }
    return clean;
  }

  List<String> operatorsNames() {
    return variables.entrySet().stream()
        .filter(
            each ->
                each.getKey().startsWith(ConnectionVariables.PREFIX) && !each.getValue().isBlank())
        .map(each -> Text.lower(each.getKey().substring(ConnectionVariables.PREFIX.length())))
        .filter(Names::isValid)
        .sorted()
        .toList();
  }

  /** The operator's connection of this name, which may lead anywhere. */
  @Nullable ConnectionReference operators(String name) {
    String url = variables.getOrDefault(ConnectionVariables.variable(name), "").strip();
    if (url.isEmpty()) {
      return null;
    }
    Access access = operatorsAccess(name);
    return url.startsWith("file:")
        ? folderReference(name, access, folder(name, url))
        : new ConnectionReference(name, access, null, null);
  }

  Access operatorsAccess(String name) {
    String variable = ConnectionVariables.variable(name);
    boolean source =
        readOnly.stream().map(ConnectionVariables::variable).anyMatch(variable::equals);
    return source ? Access.READ : Access.WRITE;
  }

  /** A folder is judged at each use, since links and the operator's settings can change. */
  ConnectionReference reference(String name, ConnectionDefinition definition) {
    String url = definition.url();
    if (url.startsWith("file:")) {
      return folderReference(name, definition.access(), allowed(name, folder(name, url)));
    }
    new SecretHosts(variables).requireListed(name, definition);
    if (IcebergUrl.is(url)) {
      url =
          IcebergUrl.confined(
              name, url, roots(), folder -> allowed(name, workspace.resolve(folder)));
    }
    return new ConnectionReference(name, definition.access(), url, definition.secret());
  }

  private List<Path> roots() {
    return Stream.concat(Stream.of(workspace), folders.stream()).map(FolderStore::real).toList();
  }

  private Path allowed(String name, Path given) {
    Path folder = FolderStore.real(given);
    if (roots().stream().noneMatch(folder::startsWith)) {
      throw new DataRefusal(
          "connection \"%s\": its folder is outside the workspace, %s; choose one inside, or have the operator add it to REFINERY_FOLDERS"
              .formatted(name, workspace));
    }
    return folder;
  }

  private Path folder(String name, String url) {
    return workspace.resolve(ConnectionUrls.folder(name, url));
  }

  static ConnectionReference folderReference(String name, Access access, Path folder) {
    return new ConnectionReference(name, access, folder.toUri().toString(), null);
  }

  @Override
  public String toString() {
    return "the connections around " + workspace;
  }
}
