package io.refinery.service.dataset;

import io.refinery.contracts.Limits;
import io.refinery.contracts.stored.DatasetPart;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.EntryKind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dataset's earlier versions, which keep their rows in Kafka for a rollback. */
final class DatasetHistory {
  private DatasetHistory() {}

  /** The versions that are kept, oldest first, the current one last. */
  static List<StoredDataset> of(Catalog catalog, StoredDataset current) {
    return Stream.concat(
            catalog.startingWith(EntryKind.DATASET_VERSION, current.getName() + "/").stream(),
            Stream.of(current))
        .toList();
  }

  /**
   * Makes one version give way to the next, or to none, and frees the rows that no version needs.
   *
   * @param keepsBefore whether the version that gives way is worth going back to
   */
  static void succeed(
      @Nullable StoredDataset before,
      @Nullable StoredDataset after,
      boolean keepsBefore,
      CatalogChanges changes) {
    List<StoredDataset> known = before == null ? List.of() : of(changes.catalog(), before);
    List<StoredDataset> earlier =
        after == null
            ? List.of()
            : known.subList(0, Math.max(0, known.size() - (keepsBefore ? 0 : 1)));
    List<StoredDataset> kept =
        new ArrayList<>(
            earlier.subList(
                Math.max(0, earlier.size() - Limits.DATASET_VERSIONS + 1), earlier.size()));
    for (StoredDataset version : known) {
      String id = Catalog.versionId(version.getName(), version.getVersion());
      boolean wasCurrent = version.equals(before);
      if (wasCurrent && kept.contains(version)) {
        changes.put(EntryKind.DATASET_VERSION, id, version);
      } else if (!wasCurrent && !kept.contains(version)) {
        changes.remove(EntryKind.DATASET_VERSION, id);
      }
    }
    if (after != null) {
      changes.put(EntryKind.DATASET, after.getName(), after);
      kept.add(after);
    }
    Set<DatasetPart> unused = new LinkedHashSet<>();
    known.forEach(version -> unused.addAll(version.getParts()));
    kept.forEach(version -> version.getParts().forEach(unused::remove));
    DatasetDecisions.supersede(List.copyOf(unused), changes);
  }
}
