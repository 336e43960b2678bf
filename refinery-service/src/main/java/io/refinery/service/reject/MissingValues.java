package io.refinery.service.reject;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.dataset.KeyIndex;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Json;
import io.refinery.service.catalog.Declined;
import io.refinery.service.dataset.DatasetLibrary;
import io.refinery.service.dataset.Upload;
import java.io.ByteArrayInputStream;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values that one step looked for in its dataset and did not find, as rows to add to it. */
final class MissingValues {
  private record Place(String dataset, String column) {}

  private final String flow;
  private final Plan plan;
  private final Datasets datasets;
  private final Map<Place, Set<String>> missing = new LinkedHashMap<>();

  MissingValues(String flow, Plan plan, Datasets datasets) {
    this.flow = flow;
    this.plan = plan;
    this.datasets = datasets;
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
    missing.computeIfAbsent(new Place(dataset, column), place -> new LinkedHashSet<>()).add(value);
  }

  /** The dataset in which a step looks for its values, if it is a validation. */
  static @Nullable String referenceOf(Node.Mapping step) {
    return step.get("op") instanceof Node.Scalar op
            && op.text().equals("validate")
            && step.get("dataset") instanceof Node.Scalar dataset
        ? dataset.text()
        : null;
  }

  /** Adds those that the dataset still lacks. */
  Verdict addTo(DatasetLibrary library) {
    if (missing.isEmpty()) {
      throw Declined.refused(
          flow,
          "none of these rejects is of a value that a validate step did not find; see them with: refinery rejects "
              + flow
              + " --group");
    } else if (missing.size() > 1) {
      throw Declined.refused(
          flow, "these values belong in several datasets or columns; choose by step or by column");
    }
    Place place = missing.keySet().iterator().next();
    int version = library.show(place.dataset).version();
    Dataset dataset = datasets.find(place.dataset);
    Column column = dataset == null ? null : dataset.heading().find(place.column);
    KeyIndex known = dataset == null || column == null ? null : dataset.index(column.name(), false);
    String rows =
        requireNonNull(missing.get(place)).stream()
            .filter(value -> known == null || !known.contains(value, value))
            .map(value -> Json.write(Map.of(place.column, value)) + "\n")
            .collect(Collectors.joining());
    if (rows.isEmpty()) {
      return Verdict.of(
          place.dataset,
          Verdict.Outcome.UNCHANGED,
          version,
          place.dataset + " has these values already");
    }
    return library.add(
        place.dataset,
        new Upload(
            "the rejected values",
            "{format: jsonl}",
            new ByteArrayInputStream(rows.getBytes(UTF_8))));
  }
}
