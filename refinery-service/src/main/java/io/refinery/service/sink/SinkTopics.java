package io.refinery.service.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Topics;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Keys;
import io.refinery.service.usage.ProjectBlocks;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives each table, file and connector target a topic, which the flow writes and its sink reads. A
 * target keeps its topic through every edit that leaves its destination as it is.
 */
public final class SinkTopics {
  private SinkTopics() {}

  public static Flow assign(Flow flow, FlowTopics own) {
    String prefix = prefix(own.firstName(), own.incarnation());
    return flow.withTargets(
        flow.targets().stream()
            .map(target -> target.hasSink() ? target.through(prefix + idOf(target)) : target)
            .toList());
  }

  /** The version's flow, with the topics that its sinks were given. */
  public static Flow flowOf(StoredVersion version) {
    Flow flow = ProjectBlocks.frozen(version);
    List<Target> targets = new ArrayList<>();
    int next = 0;
    for (Target target : flow.targets()) {
      targets.add(
          target.hasSink() ? target.through(version.getTargets().get(next).getTopic()) : target);
      next += Math.max(1, target.topics().size());
    }
    return flow.withTargets(targets);
  }

  static String prefix(String flow, String incarnation) {
    return Topics.SINKS + flow + "." + incarnation + ".";
  }

  private static String idOf(Target target) {
    String folder = target.file() == null ? null : target.file().replaceFirst("/+$", "");
    List<@Nullable String> destination =
        Arrays.asList(
            target.connection(),
            target.table(),
            folder,
            target.connector(),
            target.settings().get("name"));
    return HexFormat.of()
        .formatHex(Keys.sha256().digest(Json.write(destination).getBytes(UTF_8)), 0, 4);
  }
}
