package io.refinery.cli.server;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refinery.cli.SourceFlags;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.report.DatasetReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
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
      DatasetCommand.Delete.class
    })
public final class DatasetCommand {

  abstract static class OnDataset extends ServerCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The dataset.")
    String name = "";
  }

  abstract static class WithFile extends OnDataset {
    @Parameters(index = "1", paramLabel = "FILE", description = "CSV, TSV, JSON or JSON Lines.")
    Path file = Path.of("");

    @Mixin private SourceFlags flags = new SourceFlags();

    /** The flags as a flow would write them. */
    String options() {
      ReadOptions options = flags.options();
      ObjectNode written = ServerClient.JSON.valueToTree(options);
      written.put("header", options.header() == null ? null : options.header().count());
      written.put("format", lower(options.format())).put("types", lower(options.types()));
      ObjectNode columns = written.putObject("columns");
      options.columns().forEach((column, declared) -> columns.put(column, lower(declared.type())));
      written.properties().removeIf(option -> option.getValue().isNull());
      return written.toString();
    }

    private static @Nullable String lower(@Nullable Enum<?> choice) {
      return choice == null ? null : choice.name().toLowerCase(Locale.ROOT);
    }
  }

  @Command(
      name = "load",
      description = "Creates a dataset from a file, or replaces it in one step.")
  static final class Load extends WithFile {
    @Option(
        names = "--project",
        paramLabel = "NAME",
        description = "Its project. Default: the one it is in, or else default.")
    private @Nullable String project;

    @Override
    public void run() {
      print(client().loadDataset(name, project, file, options()));
    }
  }

  @Command(name = "add", description = "Adds a file's rows to a dataset.")
  static final class Add extends WithFile {
    @Override
    public void run() {
      print(client().addToDataset(name, file, options()));
    }
  }

  @Command(name = "list", description = "Lists the datasets.")
  static final class ListAll extends ServerCommand {
    @Option(names = "--project", paramLabel = "NAME", description = "Only this project's.")
    private @Nullable String project;

    @Override
    public void run() {
      List<DatasetReport> datasets = client().datasets(project);
      Table table = new Table("DATASET", "VERSION", "ROWS", "COLUMNS");
      datasets.forEach(
          each -> table.add(each.name(), each.version(), each.rows(), each.columns().size()));
      print(
          datasets,
          () ->
              print(
                  table, "There are no datasets. Load one with: refinery dataset load NAME FILE"));
    }
  }

  @Command(name = "show", description = "Shows a dataset's version, size and columns.")
  static final class Show extends OnDataset {
    @Override
    public void run() {
      DatasetReport dataset = client().showDataset(name);
      print(dataset, () -> describe(dataset));
    }

    private void describe(DatasetReport dataset) {
      Table summary = new Table("DATASET", "VERSION", "ROWS");
      summary.add(dataset.name(), dataset.version(), dataset.rows());
      summary.print(out());
      out().println();
      Table columns = new Table("COLUMN", "TYPE");
      dataset.columns().forEach(column -> columns.add(column.name(), column.type()));
      columns.print(out());
    }
  }

  @Command(name = "delete", description = "Removes a dataset that no flow uses.")
  static final class Delete extends OnDataset {
    @Override
    public void run() {
      print(client().deleteDataset(name));
    }
  }
}
