package io.refinery.engine.cluster;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "Values that seem to be one thing, and the spelling that they would all get.")
public record Proposal(
    @Schema(description = "The spelling.") String to,
    @Schema(description = "Each value that would change, with how often it occurs.")
        Map<String, Long> values,
    @Schema(
            description =
                "Other spellings that are just as near; with any, only a person can choose.")
        List<String> alternatives) {
  /** How many rows would change. */
  public long rows() {
    return values.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Those with these numbers, from 1, or else all that have no tie. */
  public static List<Proposal> accepted(List<Proposal> proposals, @Nullable List<Integer> numbers) {
    if (numbers == null) {
      return proposals.stream().filter(each -> each.alternatives.isEmpty()).toList();
    } else if (numbers.stream()
        .anyMatch(number -> number == null || number < 1 || number > proposals.size())) {
      throw new IllegalArgumentException(
          "the proposals are numbered from 1 to " + proposals.size());
    }
    return numbers.stream().map(number -> proposals.get(number - 1)).toList();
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
