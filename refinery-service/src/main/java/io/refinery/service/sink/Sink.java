package io.refinery.service.sink;

import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.FrozenSink;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.service.catalog.Catalog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A target that Kafka Connect writes, as the last version to have it describes it.
 *
 * @param current false for a target that an edit has removed, whose sink only finishes its backlog
 */
record Sink(Target target, FrozenSink frozen, String project, boolean current) {
  static final String REFUSED = "-refused";

  static List<Sink> allOf(StoredFlow flow, Catalog catalog) {
    Map<String, Sink> sinks = new LinkedHashMap<>();
    List<StoredVersion> newestFirst = new ArrayList<>(catalog.versions(flow.getName()));
    Collections.reverse(newestFirst);
    for (StoredVersion version : newestFirst) {
      for (FrozenSink frozen : version.getSinks()) {
        sinks.computeIfAbsent(frozen.getTopic(), topic -> of(frozen, version, flow));
      }
    }
    return List.copyOf(sinks.values());
  }

  private static Sink of(FrozenSink frozen, StoredVersion version, StoredFlow flow) {
    Target target =
        SinkTopics.flowOf(version).targets().stream()
            .filter(each -> frozen.getTopic().equals(each.topic()))
            .findFirst()
            .orElseThrow();
    return new Sink(target, frozen, version.getProject(), version.getNumber() == flow.getVersion());
  }

  static String groupOf(String connector) {
    return "connect-" + connector;
  }

  /** The name of both its topic and its connector. */
  String name() {
    return frozen.getTopic();
  }

  /** Where Refinery's own sinks report the records that they cannot write. */
  String refusedTopic() {
    return name() + REFUSED;
  }

  String description() {
    String kind =
        target.table() != null ? "table " : target.file() != null ? "files " : "connector ";
    return kind + target.name() + (target.connection() == null ? "" : " on " + target.connection());
  }
}
