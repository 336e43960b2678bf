package io.refinery.engine.plan;

import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.value.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What change events say of the keys that a step such as deduplicate must forget, because the rows
 * that they stood for are gone. One instance follows one input, on one thread.
 */
public final class KeyReleases {
  /**
   * What one event says.
   *
   * @param held the keys that its row has at the step, if it gets there
   * @param released the other keys that the row had before
   * @param all whether it hides which those were, so that any key may be among them
   */
  public record Found(Set<Bytes> held, Set<Bytes> released, boolean all) {}

  private final Plan plan;
  private final Stage stage;
  private final Set<Integer> sources;

  /** By source. */
  private final Map<Integer, Integer> mostColumns = new HashMap<>();

  private Set<Bytes> lastHeld = Set.of();

  private KeyReleases(Plan plan, Stage stage) {
    this.plan = plan;
    this.stage = stage;
    sources = plan.sourcesOf(stage, 0);
  }

  /** One for each such step of the plan. */
  public static List<KeyReleases> of(Plan plan) {
    return plan.stages().stream()
        .filter(stage -> stage.action() instanceof KeyedAction keyed && keyed.standsForRow())
        .map(stage -> new KeyReleases(plan, stage))
        .toList();
  }

  public Stage stage() {
    return stage;
  }

  public boolean isFedBy(int source) {
    return sources.contains(source);
  }

  /** The keys of a whole source row, which is left as it is. */
  public Set<Bytes> heldBy(Row row) {
    return Objects.requireNonNullElse(keysOf(row, true), Set.of());
  }

  public Found in(Row row, ChangeEvent change) {
    if (plan.deleteRouter().from(row.origin().source(), stage).isEmpty()) {
      return new Found(Set.of(), Set.of(), false);
    } else if (change.kind() == ChangeEvent.Kind.SIGNAL
        || change.kind() == ChangeEvent.Kind.TRUNCATE) {
      return new Found(Set.of(), Set.of(), change.kind() == ChangeEvent.Kind.TRUNCATE);
    }
    boolean deletes = change.kind() == ChangeEvent.Kind.DELETE;
    int columns = mostColumns.merge(row.origin().source(), change.shape().size(), Math::max);
    Set<Bytes> held = deletes ? Set.of() : heldBy(row);
    boolean repeats = held.equals(lastHeld);
    lastHeld = held;
    if (!deletes && !change.isUpdate()) {
      return new Found(held, Set.of(), false);
    }
    Row before = change.before(row.origin());
    Set<Bytes> former = before == null ? null : keysOf(before, before.shape().size() >= columns);
    if (former == null) {
      return new Found(held, Set.of(), deletes || !repeats);
    }
    former.removeAll(held);
    return new Found(held, former, false);
  }

  /** Null if the row says too little. */
  private @Nullable Set<Bytes> keysOf(Row source, boolean isWhole) {
    KeyedAction action = (KeyedAction) stage.action();
    KeyTracer.Absence absence = isWhole ? KeyTracer.Absence.NULL : KeyTracer.Absence.UNKNOWN;
    List<Row> rows = new ArrayList<>();
    for (Line line : plan.deleteRouter().from(source.origin().source(), stage)) {
      List<Row> made = line.deletes().tracer().upTo(stage, source.copy(), absence);
      if (made == null) {
        return null;
      }
      rows.addAll(made);
    }
    Set<Bytes> keys = new LinkedHashSet<>();
    for (Row row : rows) {
      if (action.readsWholeRow()
          && (!isWhole || row.toObject().values().stream().anyMatch(Unknown.class::isInstance))) {
        return null;
      }
      try {
        Stream.ofNullable(action.key(row)).map(Bytes::new).forEach(keys::add);
      } catch (RuntimeException defect) {
        // The step rejects such a row, and so holds no key for it.
      }
    }
    return keys;
  }
}
