package io.refinery.service.job;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.StoredFile;
import io.refinery.connectors.folder.FileSet;
import io.refinery.connectors.store.FileStore;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.stored.FrozenBlock;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredJob;
import io.refinery.contracts.stored.StoredRun;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.project.Definitions;
import io.refinery.service.usage.ProjectBlocks;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** Tells whether what a run found still holds. */
@Singleton
public record RunInputs(CatalogFollower follower, ServerConnections connections) {
  @Schema(description = "What has changed of a run's inputs since it started.")
  public record InputChanges(
      @Schema(description = "Each in words, such as: the dataset orders.") List<String> changed,
      @Schema(
              description =
                  "Whether a source is a table, query or topic, of which this is not known.")
          boolean unknown) {}

  public InputChanges since(String project, String name, int number) {
    Catalog catalog = follower.fresh();
    StoredDefinition definition = Jobs.definition(catalog, project, name);
    StoredRun run = Runs.require(catalog, project, name, number);
    if (run.getStartedAt() == null) {
      return new InputChanges(List.of(), false);
    } else if (!Objects.equals(run.getVersion(), definition.getVersion())) {
      return new InputChanges(List.of("the job " + name), false);
    }
    long start = run.getStartedAt();
    Flow flow = Job.parse(definition.getText()).flow();
    List<String> changed = new ArrayList<>();
    StoredJob job = catalog.find(EntryKind.JOB, Runs.idOf(project, name));
    for (String used : job == null ? List.<String>of() : job.getDatasets()) {
      StoredDataset dataset = catalog.find(EntryKind.DATASET, used);
      boolean isWritten =
          run.getTargets().stream()
              .anyMatch(to -> to.getKind().equals("dataset") && to.getName().equals(used));
      if (!isWritten && (dataset == null || dataset.getChangedAt() > start)) {
        changed.add("the dataset " + used);
      }
    }
    for (FrozenBlock block : ProjectBlocks.usedBy(flow, project, catalog)) {
      if (Definitions.require(catalog, "block", project, block.getName()).getSavedAt() > start) {
        changed.add("the block " + block.getName());
      }
    }
    for (Source source : flow.sources().values()) {
      String file = source.file();
      if (file != null && !isUntouchedSince(start, source, file, project, catalog)) {
        changed.add("the file " + file);
      }
    }
    return new InputChanges(
        changed,
        flow.sources().values().stream()
            .anyMatch(source -> source.file() == null && source.dataset() == null));
  }

  private boolean isUntouchedSince(
      long time, Source source, String name, String project, Catalog catalog) {
    StoredFile file;
    try {
      file = connections.of(catalog, project).file(source.node(), name, Access.READ);
    } catch (Refusal gone) {
      return false;
    }
    FileSet files = file == null ? null : FileSet.on(file);
    if (files != null) {
      return files.entries().stream()
          .allMatch(entry -> entry.modified() != null && entry.modified().toEpochMilli() <= time);
    }
    List<FileStore.Entry> found =
        file == null ? List.of() : file.connection().store().list(file.name(), 1);
    return found.stream()
        .anyMatch(
            entry ->
                entry.name().equals(Objects.requireNonNull(file).name())
                    && entry.modified() != null
                    && entry.modified().toEpochMilli() <= time);
  }
}
