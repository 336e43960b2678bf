package io.refinery.service.catalog;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.stored.StoredSource;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import java.util.List;
import java.util.Objects;
import org.apache.avro.specific.SpecificRecord;

/** Brings an entry of release 0.1 into today's form as it is read. The topic stays as it is. */
final class CatalogMigration {
  private CatalogMigration() {}

  static SpecificRecord convert(SpecificRecord entry) {
    return entry instanceof StoredVersion version && version.getSources().isEmpty()
        ? withSources(version)
        : entry;
  }

  /** A flow had one source, and that had one topic. */
  private static StoredVersion withSources(StoredVersion version) {
    TopicUse only = Objects.requireNonNull(version.getSource());
    StoredSource source =
        new StoredSource(
            Flow.LONE_SOURCE,
            List.of(only.getTopic()),
            null,
            only.getFormat(),
            version.getSourceFlow(),
            List.of());
    return StoredVersion.newBuilder(version).setSources(List.of(source)).build();
  }
}
