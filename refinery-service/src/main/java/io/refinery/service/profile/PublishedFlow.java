package io.refinery.service.profile;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Monitor;
import io.refinery.contracts.flow.Start;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.StoredWatch;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.usage.SourceUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The latest version of a flow, with what profiles and monitors need of its text. */
public record PublishedFlow(
    StoredVersion version,
    Flow flow,
    List<SourceUse> sources,
    String incarnation,
    boolean isProfiled) {
  public String name() {
    return version.getFlow();
  }

  /** The topics of a source, or of the only one. A pattern has those that are being profiled. */
  public List<String> topicsOfSource(@Nullable String source, Catalog catalog) {
    return sources
        .get(placeOf("source", source, flow.sourceNames()))
        .subscription()
        .among(() -> catalog.all(EntryKind.WATCH).stream().map(StoredWatch::getTopic).toList());
  }

  /** The topics of a target, or of the only one. It is named as the flow names it. */
  public List<String> topicsOfTarget(@Nullable String target) {
    if (target != null
        && flow.targets().stream().anyMatch(each -> each.topics().contains(target))) {
      return List.of(target);
    }
    return flow.targets()
        .get(placeOf("target", target, flow.targets().stream().map(Target::name).toList()))
        .topics();
  }

  /** The topics that a monitor looks at. */
  public List<String> topicsOf(Monitor monitor, Catalog catalog) {
    return monitor.side() == Monitor.Side.INPUT
        ? topicsOfSource(monitor.source(), catalog)
        : topicsOfTarget(monitor.target());
  }

  private int placeOf(String kind, @Nullable String name, List<String> names) {
    int place = name == null ? 0 : names.indexOf(name);
    if (place < 0) {
      throw DeclinedException.unknown(kind, String.valueOf(name), names);
    } else if (name == null && names.size() > 1) {
      throw DeclinedException.refused(
          name(),
          "%s has several %ss; give the %2$s as one of: %s"
              .formatted(name(), kind, String.join(", ", names)));
    }
    return place;
  }

  boolean uses(String topic) {
    return sources.stream().anyMatch(source -> source.subscription().includes(topic))
        || version.getTargets().stream().anyMatch(use -> use.getTopic().equals(topic));
  }

  /** What is to be profiled for it, given the topics that exist. */
  List<StoredWatch> watches(Supplier<Set<String>> existing) {
    List<StoredWatch> watches = new ArrayList<>();
    for (SourceUse source : sources) {
      long since = startOf(source.in(flow).definition().start());
      source.subscription().among(existing).stream()
          .limit(Limits.SOURCE_TOPICS)
          .forEach(
              topic -> watches.add(new StoredWatch(topic, since, false, source.format().name())));
    }
    version
        .getTargets()
        .forEach(use -> watches.add(new StoredWatch(use.getTopic(), 0L, false, use.getFormat())));
    return watches;
  }

  /** The record timestamp at which the flow began to read a source, or 0 for its start. */
  private long startOf(Start start) {
    if (start instanceof Start.At at) {
      return at.time().toEpochMilli();
    }
    return start instanceof Start.Latest ? version.getAcceptedAt() : 0;
  }
}
