package io.refinery.cli.server;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.connectors.connection.Access;
import io.refinery.contracts.report.ConnectionReport;
import io.refinery.contracts.report.ConnectionTrial;
import io.refinery.contracts.report.Listing;
import io.refinery.contracts.report.Verdict;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "connection",
    description = "Keeps the databases, folders and buckets that flows reach by name.",
    subcommands = {
      ConnectionCommand.Create.class,
      ConnectionCommand.ListAll.class,
      ConnectionCommand.Show.class,
      ConnectionCommand.Try.class,
      ConnectionCommand.Browse.class,
      ConnectionCommand.Delete.class
    })
public final class ConnectionCommand {
  abstract static class InProject extends ServerCommand {
    @Mixin private ProjectOption project = new ProjectOption();

    String all() {
      return ProjectCommand.path(project.name()) + "/connections";
    }
  }

  abstract static class OnConnection extends InProject {
    @Parameters(index = "0", paramLabel = "NAME", description = "The connection.")
    String name = "";

    String path() {
      return all() + "/" + ServerClient.checked(name);
    }
  }

  @Command(name = "create", description = "Creates a connection.")
  static final class Create extends OnConnection {
    @Parameters(
        index = "1",
        paramLabel = "URL",
        description = {
          "One of these, without any password:",
          "jdbc:postgresql://HOST/DATABASE?user=NAME",
          "jdbc:mariadb://HOST/DATABASE?user=NAME",
          "iceberg:https://HOST/PATH?warehouse=NAME",
          "iceberg:jdbc:postgresql://HOST/DATABASE?user=NAME&warehouse=FOLDER",
          "file:FOLDER, in the server's workspace",
          "s3://BUCKET/PREFIX?endpoint=URL&access_key=KEY"
        })
    private String url = "";

    @Option(
        names = "--secret",
        paramLabel = "NAME",
        description = "Takes the password or secret key from the server's REFINERY_SECRET_<NAME>.")
    private @Nullable String secret;

    @Option(
        names = "--access",
        paramLabel = "read|write",
        description = "What it is for. Default: read.")
    private Access access = Access.READ;

    @Option(names = "--description", paramLabel = "TEXT", description = "What it leads to.")
    private @Nullable String description;

    @Option(
        names = "--replace",
        description = "Replaces the connection of this name, if there is one.")
    private boolean replace;

    @Override
    public void run() {
      ObjectNode text = ServerClient.JSON.createObjectNode();
      text.put("url", url).put("secret", secret).put("description", description);
      text.put("access", access.name().toLowerCase(Locale.ROOT));
      text.properties().removeIf(option -> option.getValue().isNull());
      print(client().put(path() + "?replace=" + replace, text.toString()));
    }
  }

  @Command(name = "list", description = "Lists a project's connections, and the server's own.")
  static final class ListAll extends InProject {
    @Override
    public void run() {
      List<ConnectionReport> connections =
          List.of(client().call("GET", all(), ConnectionReport[].class));
      Table table = new Table("CONNECTION", "PROJECT", "ACCESS", "LEADS TO");
      for (ConnectionReport each : connections) {
        table.add(
            each.name(),
            owner(each),
            each.access(),
            each.place() == null ? each.problem() : each.place());
      }
      print(
          connections,
          () ->
              print(
                  table,
                  "There are no connections. Make one with: refinery connection create NAME URL"));
    }
  }

  private static String owner(ConnectionReport connection) {
    return connection.project() == null ? "(all)" : connection.project();
  }

  @Command(name = "show", description = "Shows a connection, and what uses it.")
  static final class Show extends OnConnection {
    @Override
    public void run() {
      ConnectionReport connection = client().call("GET", path(), ConnectionReport.class);
      Table table = new Table("CONNECTION", connection.name());
      table.add("project", owner(connection));
      table.add("description", connection.description());
      table.add("access", connection.access());
      table.add("leads to", connection.place() == null ? connection.problem() : connection.place());
      table.add("url", connection.url());
      table.add("secret", connection.secret());
      table.add(
          "used by", connection.users().isEmpty() ? null : String.join(", ", connection.users()));
      print(connection, () -> table.print(out()));
    }
  }

  @Command(name = "test", description = "Has the server try a connection.")
  static final class Try extends OnConnection {
    @Override
    public void run() {
      ConnectionTrial trial = client().call("POST", path() + "/test", ConnectionTrial.class);
      String message = Terminal.lines(trial.message());
      if (json || trial.works()) {
        print(trial, () -> out().println(message));
      }
      if (!trial.works()) {
        throw CommandFailure.failed(message);
      }
    }
  }

  @Command(
      name = "browse",
      description = "Lists a connection's files, or its schemas, tables and columns.")
  static final class Browse extends OnConnection {
    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "PATH",
        description = "A folder, a schema or a table.")
    private String place = "";

    @Override
    public void run() {
      Listing listing =
          client()
              .call("GET", path() + "/browse?path=" + ServerClient.encode(place), Listing.class);
      print(listing, () -> print(tabulate(listing.items()), "There is nothing there."));
      if (listing.truncated()) {
        note("note: there is more than these " + listing.items().size());
      }
    }

    private static Table tabulate(List<Listing.Item> items) {
      Table files = new Table("PATH", "BYTES", "MODIFIED");
      Table parts = new Table("NAME", "IS");
      for (Listing.Item item : items) {
        switch (item.kind()) {
          case "file", "folder" -> files.add(item.path(), item.size(), item.modified());
          case "column" -> parts.add(item.name(), item.type());
          default -> parts.add(item.path(), item.kind());
        }
      }
      return files.size() > 0 ? files : parts;
    }
  }

  @Command(name = "delete", description = "Removes a connection that nothing uses.")
  static final class Delete extends OnConnection {
    @Override
    public void run() {
      print(client().call("DELETE", path(), Verdict.class));
    }
  }
}
