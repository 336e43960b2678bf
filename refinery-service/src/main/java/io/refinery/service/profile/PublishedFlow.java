package io.refinery.service.profile;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Monitor;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Start;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.StoredWatch;
import io.refinery.engine.value.Json;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.usage.SourceUse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
      Source definition = source.in(flow).definition();
      long since = startOf(definition.start());
      String options = delimitedOptions(source.format().name(), definition.node().value());
      source.subscription().among(existing).stream()
          .limit(Limits.SOURCE_TOPICS)
          .forEach(
              topic ->
                  watches.add(
                      new StoredWatch(topic, since, false, source.format().name(), options)));
    }
    version
        .getTargets()
        .forEach(
            use ->
                watches.add(
                    new StoredWatch(
                        use.getTopic(),
                        0L,
                        false,
                        use.getFormat(),
                        delimitedOptions(use.getFormat(), optionsOfTarget(use.getTopic())))));
    return watches;
  }

  /** What a source would need to say to read a target's cells. */
  private Map<String, Object> optionsOfTarget(String topic) {
    Map<String, Object> columns = new LinkedHashMap<>();
    version.getSchemas().stream()
        .filter(each -> each.getTopic().equals(topic))
        .forEach(each -> each.getColumns().forEach(name -> columns.put(name, "string")));
    Map<String, Object> options = new HashMap<>(Map.of("columns", columns));
    flow.targets().stream()
        .filter(each -> each.topics().contains(topic))
        .flatMap(each -> Stream.ofNullable(each.delimiter()))
        .forEach(sign -> options.put("delimiter", sign));
    return options;
  }

  private static String delimitedOptions(String format, Map<String, ?> given) {
    Map<String, Object> options =
        new TreeMap<>(
            format.equals(Format.CSV.name()) || format.equals(Format.TSV.name())
                ? given
                : Map.of());
    options.keySet().retainAll(Set.of("columns", "delimiter", "quote", "header", "nulls", "pad"));
    return Json.write(options);
  }

  /** The record timestamp at which the flow began to read a source, or 0 for its start. */
  private long startOf(Start start) {
    if (start instanceof Start.At at) {
      return at.time().toEpochMilli();
    }
    return start instanceof Start.Latest ? version.getAcceptedAt() : 0;
  }
}
