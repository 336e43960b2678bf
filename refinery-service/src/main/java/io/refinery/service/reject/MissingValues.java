package io.refinery.service.reject;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.engine.dataset.KeyRule;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.value.Values;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.dataset.DatasetKeys;
import io.refinery.service.dataset.DatasetKeys.SoughtKey;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that one step looked for in its dataset and did not find, as rows to add to it. */
final class MissingValues {
  private record Place(String dataset, String column, KeyRule rule) {}

  private final String flow;
  private final Plan plan;
  private final Map<Place, Map<SoughtKey, Long>> missing = new LinkedHashMap<>();

  MissingValues(String flow, Plan plan) {
    this.flow = flow;
    this.plan = plan;
  }

  void add(StoredReason why) {
    String value = why.getValue();
    Node.Mapping step =
        plan.stages().stream()
            .filter(stage -> stage.id().equals(why.getStep()))
            .map(Stage::step)
            .findFirst()
            .orElse(null);
    String dataset = step == null ? null : referenceOf(step);
    if (step == null
        || dataset == null
        || value == null
        || value.length() > Limits.REJECT_NOTE_LENGTH) {
      return;
    }
    String column = step.get("key") instanceof Node.Scalar key ? key.text() : why.getColumn();
    // A reason quotes text, and gives a number bare.
    SoughtKey sought = new SoughtKey(value, !why.getReason().startsWith(Values.quote(value)));
    missing
        .computeIfAbsent(new Place(dataset, column, ruleOf(step)), place -> new LinkedHashMap<>())
        .merge(sought, 1L, Long::sum);
  }

  private static KeyRule ruleOf(Node.Mapping step) {
    return new KeyRule(
        Boolean.TRUE.equals(step.value().get("ignore_case")),
        Boolean.TRUE.equals(step.value().get("ignore_spaces")));
  }

  /** The steps that write a row for each of the dataset's rows with a key in this column. */
  private Map<String, KeyRule> joinsOn(Place place) {
    Map<String, KeyRule> joins = new LinkedHashMap<>();
    for (Stage stage : plan.stages()) {
      Map<String, Object> step = stage.step().value();
      if ("join".equals(step.get("op"))
          && place.dataset.equals(step.get("dataset"))
          && !"semi".equals(step.get("type"))
          && !"anti".equals(step.get("type"))
          && step.get("keys") instanceof Map<?, ?> keys
          && keys.values().stream()
              .allMatch(key -> place.column.equalsIgnoreCase(String.valueOf(key)))) {
        joins.put(stage.id(), ruleOf(stage.step()));
      }
    }
    return joins;
  }

  /** The dataset in which a step looks for its values, if it is a validation. */
  static @Nullable String referenceOf(Node.Mapping step) {
    return step.get("op") instanceof Node.Scalar op
            && op.text().equals("validate")
            && step.get("dataset") instanceof Node.Scalar dataset
        ? dataset.text()
        : null;
  }

  /** Adds those that the dataset still lacks, each in its commonest spelling. */
  Verdict addTo(DatasetKeys datasets) {
    if (missing.isEmpty()) {
      throw DeclinedException.refused(
          flow,
          "none of these rejects is of a value that a validate step did not find; see them with: refinery rejects "
              + flow
              + " --group");
    } else if (missing.size() > 1) {
      throw DeclinedException.refused(
          flow, "these values belong in several datasets or columns; choose by step or by column");
    }
    Place place = missing.keySet().iterator().next();
    List<SoughtKey> keys =
        requireNonNull(missing.get(place)).entrySet().stream()
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .map(Map.Entry::getKey)
            .toList();
    return datasets.add(place.dataset, place.column, place.rule, keys, joinsOn(place));
  }
}
