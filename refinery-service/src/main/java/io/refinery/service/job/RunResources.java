package io.refinery.service.job;

import io.refinery.connectors.connection.ConnectionReference;
import io.refinery.connectors.connection.ConnectionVariables;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.stored.FrozenBlock;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.engine.step.Secrets;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.connection.ProjectConnections;
import io.refinery.service.dataset.DatasetCopy;
import io.refinery.service.usage.ProjectBlocks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that the process of a run is given.
 *
 * @param secrets the environment variables that its connections and steps need, and no others
 */
record RunResources(RunSpec order, Map<String, String> secrets) {
  static RunResources gather(
      Job job,
      StoredDefinition definition,
      Catalog catalog,
      JobContext context,
      Path folder,
      BooleanSupplier stopped)
      throws IOException {
    Files.createDirectories(folder);
    List<FrozenBlock> blocks = ProjectBlocks.usedBy(job.flow(), definition.getProject(), catalog);
    JobRequirements needs = JobRequirements.of(ProjectBlocks.with(job.flow(), blocks));
    Map<String, DatasetCopy> datasets = new HashMap<>();
    for (String name : needs.datasets()) {
      StoredDataset dataset = catalog.find(EntryKind.DATASET, name);
      if (dataset != null) {
        datasets.put(name, context.parts().copy(dataset, folder));
      }
    }
    ProjectConnections project = context.connections().of(catalog, definition.getProject());
    List<ConnectionReference> connections =
        needs.connections().stream().map(project::reference).filter(Objects::nonNull).toList();
    Map<String, String> secrets = new HashMap<>(context.connections().variables());
    secrets
        .keySet()
        .retainAll(
            Stream.concat(
                    needs.secrets().stream().map(Secrets::variable),
                    connections.stream().flatMap(RunResources::variablesOf))
                .collect(Collectors.toSet()));
    return new RunResources(
        new RunSpec(
            job.name(),
            definition.getText(),
            ProjectBlocks.texts(blocks),
            folder.toString(),
            project.workspaceReference(),
            connections,
            datasets,
            job.flow().source(0).isStream()
                ? context.feeds().copy(job.flow(), catalog, folder.resolve("topic"), stopped)
                : null),
        secrets);
  }

  private static Stream<String> variablesOf(ConnectionReference connection) {
    return connection.url() == null
        ? Stream.of(ConnectionVariables.variable(connection.name()))
        : Stream.ofNullable(connection.secret()).map(Secrets::variable);
  }

  @Override
  public String toString() {
    return order + " with " + secrets.keySet();
  }
}
