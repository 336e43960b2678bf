package io.refinery.stream.version;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.stored.StoredStepState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Settles, when a version is accepted, which state each of its keyed steps has. A step takes over
 * from the version just before it, or starts afresh. State that has missed a version's rows is
 * stale, so a rollback never brings it back.
 */
public final class StateLineage {
  private StateLineage() {}

  /** The states of a version that follows this one, or is the first. */
  public static List<StoredStepState> next(@Nullable FlowVersion live, Flow flow) {
    Collection<KeyedStep> after = KeyedStep.byStage(StateResets.planOf(flow)).values();
    if (live == null) {
      return after.stream()
          .map(step -> new StoredStepState(step.stateId(), step.stateId(), List.of(), false))
          .toList();
    }
    Map<KeyedStep, KeyedStep> forerunners;
    try {
      forerunners = forerunners(KeyedStep.byStage(StateResets.planOf(live.flow())).values(), after);
    } catch (Refusal cannotRun) {
      // The edit that mends such a version keeps the state of the steps that it leaves alone.
      return after.stream()
          .map(
              step ->
                  StoredStepState.newBuilder(stateOf(step, live.states()))
                      .setKeysAsSpelt(live.keysAsSpelt())
                      .build())
          .toList();
    }
    // Keys cannot be respelt in place, as each spelling has its own partition.
    boolean asSpelt = live.keysAsSpelt() && !forerunners.isEmpty();
    List<StoredStepState> states = new ArrayList<>();
    for (KeyedStep step : after) {
      KeyedStep before = forerunners.get(step);
      StoredStepState.Builder state =
          before == null
              ? StoredStepState.newBuilder()
                  .setId(KeyedStep.digest(step.stateId() + " after " + live.number()))
                  .setUnlabelled(List.of())
              : StoredStepState.newBuilder(stateOf(before, live.states()));
      states.add(state.setMeaning(step.stateId()).setKeysAsSpelt(asSpelt).build());
    }
    return states;
  }

  static StoredStepState stateOf(KeyedStep ofPlan, List<StoredStepState> settled) {
    return settled.stream()
        .filter(state -> state.getMeaning().equals(ofPlan.stateId()))
        .findFirst()
        .orElseGet(() -> LineageMigration.stateOf(ofPlan));
  }

  /** For each step that takes a state over, the step that had it. */
  static Map<KeyedStep, KeyedStep> forerunners(
      Collection<KeyedStep> before, Collection<KeyedStep> after) {
    Map<KeyedStep, KeyedStep> found = new HashMap<>();
    Map<String, KeyedStep> left = new LinkedHashMap<>();
    before.forEach(step -> left.put(step.stateId(), step));
    List<KeyedStep> changed = new ArrayList<>();
    for (KeyedStep step : after) {
      KeyedStep same = left.remove(step.stateId());
      if (same == null) {
        changed.add(step);
      } else {
        found.put(step, same);
      }
    }
    for (KeyedStep step : changed) {
      left.values().stream()
          .filter(other -> step.figuresSharedWith(other) > 0)
          .max(Comparator.comparingLong(step::figuresSharedWith))
          .ifPresent(nearest -> found.put(step, left.remove(nearest.stateId())));
    }
    return found;
  }
}
