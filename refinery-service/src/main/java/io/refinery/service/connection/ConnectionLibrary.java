package io.refinery.service.connection;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connection;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.contracts.report.ConnectionReport;
import io.refinery.contracts.report.ConnectionTrial;
import io.refinery.contracts.report.Listing;
import io.refinery.contracts.report.Verdict;
import io.refinery.engine.value.Text;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.project.Definitions;
import io.refinery.service.project.ProjectContents;
import io.refinery.service.project.ProjectRules;
import jakarta.inject.Singleton;
import java.util.List;

/**
 * What users may ask about connections, of any instance. A request that is not met is {@link
 * DeclinedException}.
 */
@Singleton
public final class ConnectionLibrary {
  private final CatalogFollower follower;
  private final Definitions definitions;
  private final ServerConnections server;
  private final ProjectContents contents;

  public ConnectionLibrary(
      CatalogFollower follower,
      Definitions definitions,
      ServerConnections server,
      ProjectContents contents) {
    this.follower = follower;
    this.definitions = definitions;
    this.server = server;
    this.contents = contents;
  }

  public Verdict save(String project, String name, String text, boolean replace) {
    return replace
        ? definitions.save(ConnectionRules.KIND, project, name, text)
        : definitions.create(ConnectionRules.KIND, project, name, text);
  }

  public Verdict delete(String project, String name) {
    if (connectionsOf(follower.fresh(), project).definition(name) == null) {
      ConnectionRules.requireNotOperators(server, name);
    }
    return definitions.delete(ConnectionRules.KIND, project, name);
  }

  public List<ConnectionReport> list(String project) {
    Catalog catalog = follower.fresh();
    return connectionsOf(catalog, project).names().stream()
        .map(name -> report(catalog, project, name))
        .toList();
  }

  public ConnectionReport show(String project, String name) {
    return report(follower.fresh(), project, name);
  }

  private ConnectionReport report(Catalog catalog, String project, String name) {
    ProjectConnections connections = connectionsOf(catalog, project);
    ConnectionDefinition own = connections.definition(name);
    Access access = own == null ? server.operatorsAccess(name) : own.access();
    String leadsTo = null;
    String problem = null;
    try {
      leadsTo = require(connections, name).description();
    } catch (DataRefusal refusal) {
      problem = refusal.getMessage();
    }
    return new ConnectionReport(
        name,
        own == null ? null : project,
        Text.lower(access.name()),
        leadsTo,
        own == null ? null : own.url(),
        own == null ? null : own.secret(),
        own == null ? null : own.description(),
        problem,
        contents.usersOf(catalog, project, name),
        own == null
            ? null
            : Definitions.require(catalog, ConnectionRules.KIND, project, name).getVersion());
  }

  /** A connection that does not work is an answer here, not an error. */
  public ConnectionTrial test(String project, String name) {
    ProjectConnections connections = connectionsOf(follower.fresh(), project);
    try {
      return new ConnectionTrial(
          name, true, ConnectionBrowser.to(require(connections, name)).test());
    } catch (DataRefusal | DataFailure fault) {
      return new ConnectionTrial(name, false, String.valueOf(fault.getMessage()));
    }
  }

  public Listing browse(String project, String name, String path) {
    ProjectConnections connections = connectionsOf(follower.fresh(), project);
    try {
      int most = Limits.BROWSED_ENTRIES;
      List<Listing.Item> items =
          ConnectionBrowser.to(require(connections, name)).browse(path, most + 1);
      return new Listing(items.stream().limit(most).toList(), items.size() > most);
    } catch (DataRefusal refusal) {
      throw DeclinedException.refused(name, String.valueOf(refusal.getMessage()));
    }
  }

  private ProjectConnections connectionsOf(Catalog catalog, String project) {
    ProjectRules.require(catalog, project);
    return server.of(catalog, project);
  }

  private static Connection require(ProjectConnections connections, String name) {
    Connection found = connections.find(name);
    if (found == null) {
      throw DeclinedException.unknown(ConnectionRules.KIND, name, connections.names());
    }
    return found;
  }
}
