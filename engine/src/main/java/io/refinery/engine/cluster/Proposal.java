package io.refinery.engine.cluster;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Values that seem to be one thing, and the spelling that they would all get.
 *
 * @param values each value that would change, with how often it occurs
 * @param alternatives other spellings that are just as near; with any, only a person can choose
 */
public record Proposal(String to, Map<String, Long> values, List<String> alternatives) {
  /** How many rows would change. */
  public long rows() {
    return values.values().stream().mapToLong(Long::longValue).sum();
  }

  /** The {@code standardize} step that carries these proposals out. */
  public static Map<String, Object> step(String column, List<Proposal> accepted) {
    Map<String, String> replacements = new LinkedHashMap<>();
    accepted.forEach(each -> each.values.keySet().forEach(from -> replacements.put(from, each.to)));
    Map<String, Object> step = new LinkedHashMap<>();
    step.put("op", "standardize");
    step.put("column", column);
    step.put("values", replacements);
    return step;
  }
}
