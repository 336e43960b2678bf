package io.refinery.service.dataset;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.report.DatasetReport;
import io.refinery.contracts.report.DatasetVersion;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.CommitPart;
import io.refinery.contracts.stored.DeleteDataset;
import io.refinery.contracts.stored.RollBackDataset;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.engine.row.RowSchema;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.project.UploadLimit;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What users may ask about datasets, of any instance. A request that is not met is {@link
 * DeclinedException}.
 */
public final class DatasetLibrary {
  private final CatalogFollower follower;
  private final ControllerClient requests;
  private final PartStore parts;
  private final ReadOptions.Inference types;

  public DatasetLibrary(
      CatalogFollower follower,
      ControllerClient requests,
      PartStore parts,
      ReadOptions.Inference types) {
    this.follower = follower;
    this.requests = requests;
    this.parts = parts;
    this.types = types;
  }

  public List<DatasetReport> list() {
    Catalog catalog = follower.fresh();
    return catalog.all(EntryKind.DATASET).stream()
        .map(dataset -> DatasetMetadata.report(dataset, catalog))
        .toList();
  }

  public DatasetReport show(String name) {
    Catalog catalog = follower.fresh();
    return DatasetMetadata.report(DatasetMetadata.require(catalog, name), catalog);
  }

  /** The versions that are kept, oldest first. */
  public List<DatasetVersion> history(String name) {
    Catalog catalog = follower.fresh();
    return DatasetHistory.of(catalog, DatasetMetadata.require(catalog, name)).stream()
        .map(DatasetMetadata::version)
        .toList();
  }

  public Verdict rollBack(String name, @Nullable Integer version, boolean force) {
    DeclinedException.unlessValid(name);
    return DeclinedException.unlessMet(requests.command(name, new RollBackDataset(version, force)));
  }

  public Verdict delete(String name, boolean force) {
    DeclinedException.unlessValid(name);
    return DeclinedException.unlessMet(requests.command(name, new DeleteDataset(force)));
  }

  /**
   * On what terms a file replaces a dataset.
   *
   * @param project null leaves a dataset where it is, and puts a new one in the default project
   * @param force whether it may take rows or columns from what reads it
   * @param keepsOptions whether the last file's types, nulls and columns hold where none are given
   */
  public record Terms(@Nullable String project, boolean force, boolean keepsOptions) {}

  public Verdict load(String name, Upload upload) {
    return load(name, null, upload);
  }

  public Verdict load(String name, @Nullable String project, Upload upload) {
    return load(name, upload, new Terms(project, false, true));
  }

  public Verdict load(String name, Upload upload, Terms terms) {
    return take(name, upload, terms, false);
  }

  public Verdict add(String name, Upload upload) {
    return take(name, upload, new Terms(null, false, true), true);
  }

  private Verdict take(String name, Upload upload, Terms terms, boolean adding) {
    DeclinedException.unlessValid(name);
    try (PartStore.Draft copy = parts.draft()) {
      // Types are inferred from all of it before any row is stored.
      UploadLimit.copy(upload.content(), copy.file());
      Catalog catalog = follower.fresh();
      StoredDataset before = catalog.find(EntryKind.DATASET, name);
      DatasetDecisions.projectOf(name, before, terms.project, catalog);
      StoredDataset base = adding ? DatasetMetadata.require(catalog, name) : null;
      RowSchema frozen =
          base == null ? RowSchema.UNKNOWN : DatasetMetadata.rowSchema(base.getColumns());
      KeptOptions options =
          new KeptOptions(
              upload.options(), before != null && terms.keepsOptions ? before.getOptions() : null);
      CommitPart.Builder commit =
          CommitPart.newBuilder().setProject(terms.project).setForced(terms.force);
      try (RowSource source =
          upload.read(copy.file(), upload.readOptions(options, types, frozen))) {
        if (base != null) {
          return store(
              name,
              DatasetIngest.forAdding(upload.file(), source, frozen),
              commit.setAddTo(base.getParts().get(0).getId()));
        }
        options.keepOnly(source.rowSchema());
        DatasetIngest intake =
            DatasetIngest.forLoading(
                upload.file(), source, upload.readOptions(options, types, frozen));
        return store(name, intake, commit.setOptions(options.text())).withNotes(options.notes());
      }
    } catch (DataRefusal refusal) {
      throw DeclinedException.refused(name, String.valueOf(refusal.getMessage()));
    } catch (IOException e) {
      throw new DataFailure(upload.file() + " could not be received", e);
    }
  }

  private Verdict store(String name, DatasetIngest intake, CommitPart.Builder terms)
      throws IOException {
    return DeclinedException.unlessMet(requests.command(name, intake.upload(name, terms, parts)))
        .withNotes(intake.notes());
  }
}
