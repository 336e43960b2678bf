package io.refinery.engine.plan;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Footprint.Trait;
import io.refinery.engine.step.MadeRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What would become of a target's rows in a compacted topic, which keeps the last of each key.
 *
 * @param isHarmless whether each key is known to have one current row, if that holds in the source
 * @param sharedAt the id of a step that makes several rows which the key cannot tell apart
 */
public record Compaction(boolean isHarmless, @Nullable String sharedAt) {
  /** Rows that a step has made differ in one of these columns, or in what is made of them. */
  private record Difference(String step, Set<String> columns) {}

  /** The column is one that the key is made from, and that records have as their key. */
  static Compaction of(
      KeyTracer tracer, TargetKey key, boolean readsChanges, @Nullable String keyColumn) {
    List<Difference> differences = new ArrayList<>();
    boolean[] multiplies = {false};
    tracer.forEach(
        (stage, footprint) -> {
          if (!key.isTheRecords()) {
            differences.removeIf(difference -> !follow(difference.columns, footprint));
          }
          List<Difference> made = differencesOf(stage, footprint);
          if (stage.makes(MadeRow.Kind.WINDOW) || stage.makes(MadeRow.Kind.GROUP)) {
            differences.clear();
            multiplies[0] = false;
          }
          differences.addAll(made);
          multiplies[0] |= !made.isEmpty() || footprint.is(Trait.MAY_MULTIPLY);
        });
    Set<String> read = folded(key.reads().slots().stream().map(Slot::name).toList());
    String sharedAt =
        differences.stream()
            .filter(each -> !key.reads().varies() && Collections.disjoint(each.columns, read))
            .map(Difference::step)
            .findFirst()
            .orElse(null);
    boolean namesARow =
        namesARow(key, readsChanges) || (keyColumn != null && keepsApart(tracer, key, keyColumn));
    return new Compaction(!multiplies[0] && namesARow, sharedAt);
  }

  /** A key such as a country may be that of many rows, unless the flow also deletes by it. */
  private static boolean namesARow(TargetKey key, boolean readsChanges) {
    Target target = key.target();
    return target.key() == null
        || readsChanges
        || key.deletesFiltered()
        || target.key().text().strip().equals("record_key()");
  }

  /** Whether the key is that column, as it came or as its pseudonym. */
  private static boolean keepsApart(KeyTracer tracer, TargetKey key, String column) {
    Node.Scalar written = key.target().key();
    boolean[] keeps = {written != null && written.text().strip().equalsIgnoreCase(column)};
    tracer.forEach(
        (stage, footprint) ->
            keeps[0] &=
                !mayChange(footprint, column, !key.members().isEmpty())
                    || (stage.step().get("op") instanceof Node.Scalar op
                        && op.text().equals("pseudonymize")));
    return keeps[0];
  }

  /** A step may change a member without declaring it, so for a path all that it reads counts. */
  private static boolean mayChange(Footprint step, String column, boolean isPath) {
    String name = column.toLowerCase(Locale.ROOT);
    Set<String> touched = folded(step.writes());
    if (!isPath) {
      return touched.contains(name);
    }
    touched.addAll(folded(step.reads()));
    return touched.stream().anyMatch(each -> (name + ".").startsWith(each + "."));
  }

  private static List<Difference> differencesOf(Stage stage, Footprint footprint) {
    List<Difference> differences = new ArrayList<>();
    if (stage.makes(MadeRow.Kind.WINDOW)) {
      differences.add(new Difference(stage.id(), folded(List.of("window_start", "window_end"))));
      Node by = stage.step().get("by");
      for (Node each :
          by instanceof Node.Sequence list ? list.items() : Collections.singleton(by)) {
        if (each instanceof Node.Scalar column) {
          differences.add(new Difference(stage.id(), folded(List.of(column.text()))));
        }
      }
    } else if (footprint.is(Trait.MULTIPLIES)) {
      Set<String> columns = folded(footprint.reads());
      columns.addAll(folded(footprint.writes()));
      differences.add(new Difference(stage.id(), columns));
    }
    return differences;
  }

  /** Adds what a step makes of the columns. False if only the data can say where they end up. */
  private static boolean follow(Set<String> columns, Footprint step) {
    if (step.is(Trait.VARIES) && step.is(Trait.MAY_MULTIPLY)) {
      return false;
    } else if (Collections.disjoint(columns, folded(step.reads()))) {
      return true;
    }
    columns.addAll(folded(step.writes()));
    return !step.writes().isEmpty() || step.is(Trait.ARRANGES) || step.is(Trait.FILTERS);
  }

  private static Set<String> folded(Collection<String> names) {
    return names.stream()
        .map(name -> name.toLowerCase(Locale.ROOT))
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** Why a topic that is compacted cannot be the target, if it cannot. */
  public @Nullable String objectionTo(String topic) {
    return sharedAt == null
        ? null
        : "the topic \"%s\" is compacted, and would keep only one of the rows that step \"%s\" makes under each key"
            .formatted(topic, sharedAt);
  }

  /** What ends such an objection. */
  public static String remedy() {
    return "set the topic's cleanup.policy to delete, or give the target a key that tells those rows apart";
  }
}
