package io.refinery.service.reject;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Puts steps between one of a flow's sources and all that reads it. */
final class SourceSplice {
  private SourceSplice() {}

  /** Whether the steps need only stand first, as nothing names the source. */
  static boolean isPlain(Flow flow, String source) {
    return source.equals(flow.sourceNames().get(0))
        && Stream.concat(flow.steps().stream(), flow.targets().stream().map(Target::node))
            .allMatch(reader -> rewire(reader, source, "").equals(reader.value()));
  }

  /** The flow's steps and targets, with the new steps, which have ids, among them. */
  static Map<String, Object> of(Flow flow, String source, List<Map<String, Object>> added) {
    String first = flow.sourceNames().get(0);
    String last = String.valueOf(added.get(added.size() - 1).get("id"));
    List<Map<String, Object>> steps = new ArrayList<>();
    added.forEach(step -> steps.add(new LinkedHashMap<>(step)));
    flow.steps().forEach(step -> steps.add(rewire(step, source, last)));
    List<Map<String, Object>> targets =
        flow.targets().stream().map(target -> rewire(target.node(), source, last)).toList();
    if (!source.equals(first)) {
      steps.get(0).put("input", source);
      (flow.steps().isEmpty() ? targets : List.of(steps.get(added.size())))
          .forEach(reader -> reader.putIfAbsent("input", first));
    }
    return Map.of("steps", steps, "targets", targets);
  }

  private static Map<String, Object> rewire(Node.Mapping reader, String from, String to) {
    Map<String, Object> keys = new LinkedHashMap<>(reader.value());
    for (String key : "join".equals(keys.get("op")) ? List.of("input", "with") : List.of("input")) {
      keys.computeIfPresent(
          key,
          (name, input) ->
              input instanceof List<?> merged
                  ? merged.stream().map(each -> from.equals(each) ? to : each).toList()
                  : from.equals(input) ? to : input);
    }
    return keys;
  }
}
