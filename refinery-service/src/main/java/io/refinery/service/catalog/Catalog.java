package io.refinery.service.catalog;

import io.refinery.contracts.stored.Progress;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** All that the controller has decided, at one moment. */
public final class Catalog {
  public static final Catalog EMPTY = new Catalog(new TreeMap<>());

  private final NavigableMap<String, SpecificRecord> entries;

  Catalog(NavigableMap<String, SpecificRecord> entries) {
    this.entries = entries;
  }

  public <T extends SpecificRecord> @Nullable T find(EntryKind<T> kind, String id) {
    return kind.type().cast(entries.get(kind.prefix() + id));
  }

  /** Every entry of a kind, in the order of their ids. */
  public <T extends SpecificRecord> List<T> all(EntryKind<T> kind) {
    return startingWith(kind, "");
  }

  /** A flow's accepted versions, oldest first. */
  public List<StoredVersion> versions(String flow) {
    return startingWith(EntryKind.VERSION, flow + "/");
  }

  public @Nullable StoredVersion version(String flow, int number) {
    return find(EntryKind.VERSION, versionId(flow, number));
  }

  public @Nullable String projectOfFlow(String name) {
    StoredFlow flow = find(EntryKind.FLOW, name);
    return flow == null ? null : flow.getProject();
  }

  public @Nullable String projectOfDataset(String name) {
    StoredDataset dataset = find(EntryKind.DATASET, name);
    return dataset == null ? null : dataset.getProject();
  }

  /** The latest version of each flow that has one. */
  public List<StoredVersion> latestVersions() {
    return all(EntryKind.FLOW).stream()
        .map(flow -> version(flow.getName(), flow.getVersion()))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Where the controller goes on reading, by the names of {@code Cluster.partitions}. */
  public Map<String, Long> progress() {
    Progress progress = find(EntryKind.PROGRESS, "");
    return progress == null ? Map.of() : progress.getOffsets();
  }

  public static String versionId(String flow, int number) {
    return String.format(Locale.ROOT, "%s/%010d", flow, number);
  }

  NavigableMap<String, SpecificRecord> copyOfEntries() {
    return new TreeMap<>(entries);
  }

  /** The entries of a kind whose ids start like this, in their order. */
  public <T extends SpecificRecord> List<T> startingWith(EntryKind<T> kind, String start) {
    String from = kind.prefix() + start;
    return entries.subMap(from, from + Character.MAX_VALUE).values().stream()
        .map(kind.type()::cast)
        .toList();
  }
}
