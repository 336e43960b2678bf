package io.refinery.cli.server;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refinery.cli.input.SourceFlags;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.report.DatasetReport;
import io.refinery.contracts.report.DatasetVersion;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "dataset",
    description = "Keeps the reference data that flows look values up in.",
    subcommands = {
      DatasetCommand.Load.class,
      DatasetCommand.Add.class,
      DatasetCommand.ListAll.class,
      DatasetCommand.Show.class,
      DatasetCommand.History.class,
      DatasetCommand.RollBack.class,
      DatasetCommand.Delete.class
    })
public final class DatasetCommand {

  private static final String FORCE =
      "Goes ahead even if that leaves its readers no rows, or takes from a job or draft what it needs.";

  abstract static class OnDataset extends ServerCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The dataset.")
    String name = "";
  }

  abstract static class WithOptions extends OnDataset {
    @Mixin private SourceFlags.WithColumn flags = new SourceFlags.WithColumn();

    /** The flags as a flow would write them. */
    ObjectNode options() {
      ReadOptions options = flags.options();
      ObjectNode written = ServerClient.JSON.valueToTree(options);
      written.put("header", options.header() == null ? null : options.header().count());
      written.put("format", lower(options.format())).put("types", lower(options.types()));
      ObjectNode columns = written.putObject("columns");
      options.columns().forEach((column, declared) -> columns.put(column, lower(declared.type())));
      written.properties().removeIf(option -> option.getValue().isNull());
      return written;
    }

    private static @Nullable String lower(@Nullable Enum<?> choice) {
      return choice == null ? null : choice.name().toLowerCase(Locale.ROOT);
    }
  }

  @Command(
      name = "load",
      description =
          "Creates a dataset from a file, a table or a topic, or replaces it in one step.")
  static final class Load extends WithOptions {
    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "FILE",
        description = "A file in any format that run reads.")
    private @Nullable Path file;

    @Option(
        names = "--project",
        paramLabel = "NAME",
        description = "Its project. Default: the one it is in, or else default.")
    private @Nullable String project;

    @Option(names = "--topic", description = "A topic, of which each key's latest record is a row.")
    private @Nullable String topic;

    @Option(
        names = "--flow",
        paramLabel = "NAME",
        description = "A flow, whose output is read as a topic is.")
    private @Nullable String flow;

    @Option(names = "--once", description = "Reads the topic as it is now, and does not follow it.")
    private boolean once;

    @Option(
        names = "--connection",
        paramLabel = "NAME",
        description = "The database of --table or --query.")
    private @Nullable String connection;

    @Option(names = "--table", description = "A table.")
    private @Nullable String table;

    @Option(names = "--query", paramLabel = "SQL", description = "A query.")
    private @Nullable String query;

    @Option(names = "--force", description = FORCE)
    private boolean force;

    @Option(
        names = "--forget-options",
        description = "Reads the file without the types, nulls and columns given for the last one.")
    private boolean forget;

    @Override
    public void run() {
      if (Stream.of(file, topic, flow, table, query).filter(Objects::nonNull).count() != 1) {
        throw CommandFailure.refused("give one of a file, --topic, --flow, --table and --query");
      } else if (file != null && connection != null) {
        throw CommandFailure.refused("--connection goes with --table or --query");
      } else if (file != null) {
        print(
            client()
                .loadDataset(
                    name,
                    project,
                    file,
                    options().toString(),
                    "force=" + force + "&keep_options=" + !forget));
        return;
      }
      ObjectNode source =
          options()
              .put("topic", topic)
              .put("flow", flow)
              .put("connection", connection)
              .put("table", table)
              .put("query", query);
      source
          .properties()
          .removeIf(
              option ->
                  option.getValue().isNull()
                      || (option.getValue().isObject() && option.getValue().isEmpty()));
      print(
          client()
              .loadDatasetFrom(
                  name, project, source.toString(), "force=" + force + "&follow=" + !once));
    }
  }

  @Command(name = "add", description = "Adds a file's rows to a dataset.")
  static final class Add extends WithOptions {
    @Parameters(
        index = "1",
        paramLabel = "FILE",
        description = "A file in any format that run reads.")
    private Path file = Path.of("");

    @Override
    public void run() {
      print(client().addToDataset(name, file, options().toString()));
    }
  }

  @Command(name = "history", description = "Lists the versions of a dataset that are kept.")
  static final class History extends OnDataset {
    @Override
    public void run() {
      List<DatasetVersion> versions = client().datasetHistory(name);
      Table table = new Table("VERSION", "MADE", "ROWS", "COLUMNS");
      versions.forEach(
          each -> table.add(each.version(), each.changed(), each.rows(), each.columns().size()));
      print(versions, () -> table.print(out()));
    }
  }

  @Command(name = "rollback", description = "Makes a new version with an earlier one's rows.")
  static final class RollBack extends OnDataset {
    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "VERSION",
        description = "The version to bring back. Default: the one before the latest.")
    private @Nullable Integer version;

    @Option(names = "--force", description = FORCE)
    private boolean force;

    @Override
    public void run() {
      print(client().rollBackDataset(name, version, force));
    }
  }

  private static String users(DatasetReport dataset) {
    return Stream.of(dataset.flows(), dataset.jobs(), dataset.drafts())
        .flatMap(List::stream)
        .collect(Collectors.joining(", "));
  }

  @Command(name = "list", description = "Lists the datasets.")
  static final class ListAll extends ServerCommand {
    @Option(names = "--project", paramLabel = "NAME", description = "Only this project's.")
    private @Nullable String project;

    @Override
    public void run() {
      List<DatasetReport> datasets = client().datasets(project);
      Table table = new Table("DATASET", "VERSION", "ROWS", "COLUMNS", "USED BY");
      datasets.forEach(
          each ->
              table.add(
                  each.name(), each.version(), each.rows(), each.columns().size(), users(each)));
      print(
          datasets,
          () ->
              print(
                  table, "There are no datasets. Load one with: refinery dataset load NAME FILE"));
    }
  }

  @Command(name = "show", description = "Shows a dataset's version, size, users and columns.")
  static final class Show extends OnDataset {
    @Override
    public void run() {
      DatasetReport dataset = client().showDataset(name);
      print(dataset, () -> describe(dataset));
    }

    private void describe(DatasetReport dataset) {
      Table summary = new Table("DATASET", "VERSION", "MADE", "ROWS", "USED BY");
      summary.add(
          dataset.name(), dataset.version(), dataset.changed(), dataset.rows(), users(dataset));
      summary.print(out());
      DatasetReport.DatasetFeed feed = dataset.feed();
      if (feed != null) {
        out()
            .println(
                Terminal.lines(
                    feed.follows()
                        ? "It follows the topic " + feed.topic() + "."
                        : "It was read from " + feed.source() + "."));
        if (feed.error() != null) {
          out().println(Terminal.lines("It is behind: " + feed.error()));
        }
      }
      out().println();
      Table columns = new Table("COLUMN", "TYPE");
      dataset.columns().forEach(column -> columns.add(column.name(), column.type()));
      columns.print(out());
    }
  }

  @Command(name = "delete", description = "Removes a dataset that nothing uses.")
  static final class Delete extends OnDataset {
    @Option(names = "--force", description = "Removes it even if drafts read it.")
    private boolean force;

    @Override
    public void run() {
      print(client().deleteDataset(name, force));
    }
  }
}
