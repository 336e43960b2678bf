package io.refinery.service.dataset;

import io.refinery.connectors.DataFailure;
import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.report.DatasetReport;
import io.refinery.contracts.report.DatasetVersion;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.DeleteDataset;
import io.refinery.contracts.stored.RollBackDataset;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.engine.row.Heading;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.Declined;
import io.refinery.service.catalog.Follower;
import io.refinery.service.catalog.Kind;
import io.refinery.service.catalog.Requests;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What users may ask about datasets, of any instance. A request that is not met is {@link
 * Declined}.
 */
public final class DatasetLibrary {
  private final Follower follower;
  private final Requests requests;
  private final PartStore parts;
  private final ReadOptions.Inference types;

  public DatasetLibrary(
      Follower follower, Requests requests, PartStore parts, ReadOptions.Inference types) {
    this.follower = follower;
    this.requests = requests;
    this.parts = parts;
    this.types = types;
  }

  public List<DatasetReport> list() {
    Catalog catalog = follower.fresh();
    return catalog.all(Kind.DATASET).stream()
        .map(dataset -> Manifests.report(dataset, catalog))
        .toList();
  }

  public DatasetReport show(String name) {
    Catalog catalog = follower.fresh();
    return Manifests.report(Manifests.require(catalog, name), catalog);
  }

  /** The versions that are kept, oldest first. */
  public List<DatasetVersion> history(String name) {
    Catalog catalog = follower.fresh();
    return History.of(catalog, Manifests.require(catalog, name)).stream()
        .map(Manifests::version)
        .toList();
  }

  public Verdict rollBack(String name, @Nullable Integer version) {
    Declined.unlessValid(name);
    return Declined.unlessMet(requests.command(name, new RollBackDataset(version)));
  }

  public Verdict delete(String name) {
    Declined.unlessValid(name);
    return Declined.unlessMet(requests.command(name, new DeleteDataset()));
  }

  public Verdict load(String name, Upload upload) {
    return load(name, null, upload);
  }

  /** A null project leaves a dataset where it is, and puts a new one in the default project. */
  public Verdict load(String name, @Nullable String project, Upload upload) {
    return take(name, project, upload, false);
  }

  public Verdict add(String name, Upload upload) {
    return take(name, null, upload, true);
  }

  private Verdict take(String name, @Nullable String project, Upload upload, boolean adding) {
    Declined.unlessValid(name);
    try (PartStore.Draft copy = parts.draft()) {
      upload.keepIn(copy.file());
      Catalog catalog = follower.fresh();
      DatasetDecisions.projectOf(name, catalog.find(Kind.DATASET, name), project, catalog);
      StoredDataset base = adding ? Manifests.require(catalog, name) : null;
      Heading frozen = base == null ? Heading.UNKNOWN : Manifests.heading(base.getColumns());
      ReadOptions options = upload.readOptions(types, frozen);
      try (RowSource source = upload.read(copy.file(), options)) {
        return base == null
            ? store(name, project, Intake.forLoading(upload.file(), source, options), null)
            : store(
                name,
                project,
                Intake.forAdding(upload.file(), source, frozen),
                base.getParts().get(0).getId());
      }
    } catch (DataRefusal refusal) {
      throw Declined.refused(name, String.valueOf(refusal.getMessage()));
    } catch (IOException e) {
      throw new DataFailure(upload.file() + " could not be received", e);
    }
  }

  private Verdict store(
      String name, @Nullable String project, Intake intake, @Nullable String addTo)
      throws IOException {
    return Declined.unlessMet(requests.command(name, intake.upload(name, project, addTo, parts)))
        .withNotes(intake.notes());
  }
}
