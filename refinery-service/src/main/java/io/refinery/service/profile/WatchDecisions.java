package io.refinery.service.profile;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.StoredWatch;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Keeps the catalog's list of the topics to profile: those of flows, and those asked for. */
@Singleton
public record WatchDecisions(PublishedFlows flows, TopicNames topics) {
  private static final String ANY_FORMAT = "";

  public Verdict request(String topic, boolean wanted, CatalogChanges changes) {
    Catalog catalog = changes.catalog();
    StoredWatch before = catalog.find(EntryKind.WATCH, topic);
    if (wanted != (before != null && before.getRequested())) {
      if (wanted
          && catalog.all(EntryKind.WATCH).stream().filter(StoredWatch::getRequested).count()
              >= Limits.PROFILED_TOPICS) {
        throw DeclinedException.refused(
            topic,
            "%d topics are profiled on request, which is the limit; stop one with: refinery profile --topic TOPIC --stop"
                .formatted(Limits.PROFILED_TOPICS));
      }
      changes.put(EntryKind.WATCH, topic, new StoredWatch(topic, 0L, wanted, ANY_FORMAT, "{}"));
    }
    String news = wanted ? " is profiled" : " is profiled only while a flow uses it";
    return Verdict.of(topic, Verdict.Outcome.ACCEPTED, null, topic + news);
  }

  public void conclude(CatalogChanges changes) {
    Catalog catalog = changes.catalog();
    Map<String, StoredWatch> wanted = new HashMap<>();
    for (StoredWatch watch : catalog.all(EntryKind.WATCH)) {
      if (watch.getRequested()) {
        wanted.put(watch.getTopic(), new StoredWatch(watch.getTopic(), 0L, true, ANY_FORMAT, "{}"));
      }
    }
    Supplier<Set<String>> existing =
        () ->
            topics.recent(
                catalog.all(EntryKind.WATCH).stream().map(StoredWatch::getTopic).toList());
    for (PublishedFlow flow : flows.in(catalog).values()) {
      if (flow.isProfiled()) {
        flow.watches(existing)
            .forEach(watch -> wanted.merge(watch.getTopic(), watch, WatchDecisions::both));
      }
    }
    for (StoredWatch watch : catalog.all(EntryKind.WATCH)) {
      if (!wanted.containsKey(watch.getTopic())) {
        changes.remove(EntryKind.WATCH, watch.getTopic());
      }
    }
    wanted.forEach(
        (topic, watch) -> {
          if (!watch.equals(catalog.find(EntryKind.WATCH, topic))) {
            changes.put(EntryKind.WATCH, topic, watch);
          }
        });
  }

  private static StoredWatch both(StoredWatch one, StoredWatch other) {
    return new StoredWatch(
        other.getTopic(),
        Math.min(one.getSince(), other.getSince()),
        one.getRequested(),
        other.getFormat(),
        other.getOptions());
  }
}
