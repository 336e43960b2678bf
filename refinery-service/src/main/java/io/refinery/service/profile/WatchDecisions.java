package io.refinery.service.profile;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.StoredWatch;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.Changes;
import io.refinery.service.catalog.Declined;
import io.refinery.service.catalog.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the catalog's list of the topics to profile: those of flows, and those asked for. */
public record WatchDecisions(PublishedFlows flows) {
  private static final String ANY_FORMAT = "";

  public Verdict request(String topic, boolean wanted, Changes changes) {
    Catalog catalog = changes.catalog();
    StoredWatch before = catalog.find(Kind.WATCH, topic);
    if (wanted != (before != null && before.getRequested())) {
      if (wanted
          && catalog.all(Kind.WATCH).stream().filter(StoredWatch::getRequested).count()
              >= Limits.PROFILED_TOPICS) {
        throw Declined.refused(
            topic,
            "%d topics are profiled on request, which is the limit; stop one with: refinery profile --topic TOPIC --stop"
                .formatted(Limits.PROFILED_TOPICS));
      }
      changes.put(Kind.WATCH, topic, new StoredWatch(topic, 0L, wanted, ANY_FORMAT));
    }
    String news = wanted ? " is profiled" : " is profiled only while a flow uses it";
    return Verdict.of(topic, Verdict.Outcome.ACCEPTED, null, topic + news);
  }

  public void conclude(Changes changes) {
    Catalog catalog = changes.catalog();
    Map<String, StoredWatch> wanted = new HashMap<>();
    for (StoredWatch watch : catalog.all(Kind.WATCH)) {
      if (watch.getRequested()) {
        wanted.put(watch.getTopic(), new StoredWatch(watch.getTopic(), 0L, true, ANY_FORMAT));
      }
    }
    for (PublishedFlow flow : flows.in(catalog).values()) {
      for (TopicUse use : flow.isProfiled() ? flow.topics() : List.<TopicUse>of()) {
        long since = use.equals(flow.version().getSource()) ? flow.start() : 0;
        wanted.merge(
            use.getTopic(),
            new StoredWatch(use.getTopic(), since, false, use.getFormat()),
            WatchDecisions::both);
      }
    }
    for (StoredWatch watch : catalog.all(Kind.WATCH)) {
      if (!wanted.containsKey(watch.getTopic())) {
        changes.remove(Kind.WATCH, watch.getTopic());
      }
    }
    wanted.forEach(
        (topic, watch) -> {
          if (!watch.equals(catalog.find(Kind.WATCH, topic))) {
            changes.put(Kind.WATCH, topic, watch);
          }
        });
  }

  private static StoredWatch both(StoredWatch one, StoredWatch other) {
    return new StoredWatch(
        other.getTopic(),
        Math.min(one.getSince(), other.getSince()),
        one.getRequested(),
        other.getFormat());
  }
}
