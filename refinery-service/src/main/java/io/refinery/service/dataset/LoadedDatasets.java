package io.refinery.service.dataset;

import io.refinery.contracts.DataFailure;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.stored.DatasetPart;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredFeed;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.cluster.Cluster;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The datasets as this process's flows see them: each version is one object, indexed once. */
@Singleton
public final class LoadedDatasets implements Datasets {
  private static final Duration BETWEEN_SWEEPS = Duration.ofMinutes(1);

  private record Loaded(StoredDataset manifest, Dataset dataset) {}

  private final Parts parts;
  private final Cluster cluster;
  private volatile Catalog latest = Catalog.EMPTY;
  private volatile Map<String, Loaded> byName = Map.of();
  private Instant nextSweep = Instant.MIN;

  public LoadedDatasets(Parts parts, Cluster cluster) {
    this.cluster = cluster;
    this.parts = parts;
  }

  @Override
  public @Nullable Dataset find(String name) {
    Loaded loaded = byName.get(name);
    return loaded == null ? null : loaded.dataset();
  }

  @Override
  public Map<String, Integer> versions() {
    Map<String, Integer> versions = new HashMap<>();
    byName.forEach((name, loaded) -> versions.put(name, loaded.manifest().getVersion()));
    return versions;
  }

  @Override
  public boolean follows(String name) {
    return standing(name).feed() != null;
  }

  @Override
  public Demand demand(String name) {
    return new CatchUpOffsets(() -> standing(name), cluster);
  }

  private CatchUpOffsets.Standing standing(String name) {
    Catalog catalog = latest;
    StoredDataset dataset = catalog.find(EntryKind.DATASET, name);
    StoredFeed feed = catalog.find(EntryKind.DATASET_FEED, name);
    return new CatchUpOffsets.Standing(
        dataset == null ? 0 : dataset.getVersion(),
        feed != null && feed.getFollows() ? feed : null);
  }

  @Override
  public String fixForMissing(String name) {
    return "load it with: refinery dataset load " + name + " FILE";
  }

  /** Takes on the catalog's versions, and names the datasets that changed. */
  public Set<String> follow(Catalog catalog) {
    Map<String, Loaded> next = new HashMap<>();
    Set<String> changed = new HashSet<>(byName.keySet());
    for (StoredDataset manifest : catalog.all(EntryKind.DATASET)) {
      Loaded known = byName.get(manifest.getName());
      if (known != null && known.manifest().equals(manifest)) {
        next.put(manifest.getName(), known);
        changed.remove(manifest.getName());
      } else {
        next.put(manifest.getName(), new Loaded(manifest, rowsOf(manifest)));
        changed.add(manifest.getName());
      }
    }
    latest = catalog;
    byName = next;
    return changed;
  }

  /** The versions whose rows are kept, oldest first. There are none of a deleted dataset. */
  public static List<StoredDataset> keptVersions(Catalog catalog, String name) {
    StoredDataset current = catalog.find(EntryKind.DATASET, name);
    return current == null ? List.of() : DatasetHistory.of(catalog, current);
  }

  /** The rows of a version that is kept. The current one comes with the indexes that it has. */
  public Dataset rowsOf(StoredDataset manifest) {
    Loaded current = byName.get(manifest.getName());
    if (current != null && current.manifest().equals(manifest)) {
      return current.dataset();
    }
    RowSchema rowSchema = DatasetMetadata.rowSchema(manifest.getColumns());
    return new Dataset(rowSchema, action -> read(manifest, rowSchema, action), parts.pages());
  }

  private void read(StoredDataset manifest, RowSchema rowSchema, Consumer<Row> action) {
    long[] row = {0};
    try {
      for (DatasetPart part : manifest.getParts()) {
        PartFile.read(
            parts.file(part),
            rowSchema,
            fields -> action.accept(new Row(fields, new Origin.Numbered(++row[0]))));
      }
    } catch (IOException e) {
      throw new UnavailableException(
          "the dataset " + manifest.getName() + " cannot be read: " + DataFailure.explain(e), e);
    }
  }

  /** Frees the disk of superseded versions. It may be called often, by one thread. */
  public void removeUnusedFiles() {
    if (Instant.now().isBefore(nextSweep)) {
      return;
    }
    nextSweep = Instant.now().plus(BETWEEN_SWEEPS);
    try {
      parts.keepOnly(
          byName.values().stream()
              .flatMap(loaded -> loaded.manifest().getParts().stream())
              .map(DatasetPart::getId)
              .collect(Collectors.toSet()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
