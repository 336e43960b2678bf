package io.refinery.service.profile;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.sink.SinkTopics;
import io.refinery.service.usage.SourceUse;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Gives the flows of a catalog, parsing each version's text only once. */
@Singleton
public final class PublishedFlows {
  private final ProfileSettings settings;
  private volatile Map<String, PublishedFlow> known = Map.of();

  public PublishedFlows(ProfileSettings settings) {
    this.settings = settings;
  }

  /** By name. */
  public Map<String, PublishedFlow> in(Catalog catalog) {
    Map<String, PublishedFlow> flows = new TreeMap<>();
    for (StoredVersion version : catalog.latestVersions()) {
      String incarnation =
          requireNonNull(catalog.find(EntryKind.FLOW, version.getFlow())).getIncarnation();
      PublishedFlow before = known.get(version.getFlow());
      boolean same =
          before != null
              && before.incarnation().equals(incarnation)
              && before.version().getNumber() == version.getNumber();
      try {
        flows.put(version.getFlow(), same ? before : read(version, incarnation));
      } catch (Refusal cannotRun) {
        // Such a version does not run either, and must not hold up the others.
      }
    }
    known = flows;
    return flows;
  }

  private PublishedFlow read(StoredVersion version, String incarnation) {
    Flow flow = SinkTopics.flowOf(version);
    boolean monitored = flow.monitors().stream().anyMatch(monitor -> monitor.type().readsProfile());
    boolean wanted = Objects.requireNonNullElse(flow.profile(), settings.byDefault() || monitored);
    return new PublishedFlow(
        version, flow, SourceUse.of(version), incarnation, wanted && settings.address() != null);
  }
}
