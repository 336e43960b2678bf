package io.refinery.service.trace;

import io.refinery.contracts.stored.StoredDataset;
import io.refinery.engine.plan.FlowNode;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.value.Json;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.dataset.LoadedDatasets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The versions of a flow's datasets that a record may have met.
 *
 * @param choices each has one version of every dataset that is not gone
 * @param gone those of which a version that it may have met is not kept
 */
record PastDatasets(List<Map<String, StoredDataset>> choices, Set<String> gone) {
  private static final int MOST_CHOICES = 4;

  /** Between two times, both included. */
  static PastDatasets between(long from, long to, List<String> names, Catalog catalog) {
    List<Map<String, StoredDataset>> choices = List.of(Map.of());
    Set<String> gone = new TreeSet<>();
    for (String name : names) {
      List<StoredDataset> versions = current(from, to, LoadedDatasets.keptVersions(catalog, name));
      if (versions.isEmpty() || versions.size() * choices.size() > MOST_CHOICES) {
        gone.add(name);
        continue;
      }
      List<Map<String, StoredDataset>> longer = new ArrayList<>();
      for (Map<String, StoredDataset> choice : choices) {
        for (StoredDataset version : versions) {
          longer.add(new HashMap<>(choice));
          longer.get(longer.size() - 1).put(name, version);
        }
      }
      choices = longer;
    }
    return new PastDatasets(choices, gone);
  }

  /** Those that were current at some moment of that time, or none if one of them is missing. */
  static List<StoredDataset> current(long from, long to, List<StoredDataset> kept) {
    List<StoredDataset> current = new ArrayList<>();
    StoredDataset before = null;
    for (StoredDataset version : kept) {
      boolean followsGap = version.getVersion() != (before == null ? 1 : before.getVersion() + 1);
      if (followsGap
          && version.getChangedAt() > from
          && (before == null || before.getChangedAt() <= to)) {
        return List.of();
      } else if (version.getChangedAt() <= from) {
        current.clear();
      }
      if (version.getChangedAt() <= to) {
        current.add(version);
      }
      before = version;
    }
    return current;
  }

  /** The dataset that is gone and that a stage's step reads, if there is one. */
  @Nullable String goneAt(Stage stage, Plan plan) {
    FlowNode node = plan.nodeOf(stage);
    for (String name : gone) {
      FlowNode first =
          plan.graph().nodes().stream()
              .filter(each -> plan.datasetsUpTo(each).contains(name))
              .findFirst()
              .orElse(null);
      // A plan knows only which step was the first to read it. Any other names it.
      if (node.equals(first)
          || (plan.datasetsUpTo(node).contains(name)
              && Json.write(List.of(node.written().value(), stage.step().value()))
                  .contains(name))) {
        return name;
      }
    }
    return null;
  }
}
