package io.refinery.stream.kafka.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.stored.stream.StoredPlacement;
import io.refinery.stream.kafka.placement.PlacementPlan.Demand;
import io.refinery.stream.kafka.placement.PlacementPlan.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlacementPlanTest {
  private final List<String> instances = new ArrayList<>(List.of("a", "b", "c"));
  private final Map<String, Demand> flows = new HashMap<>();
  private final Map<String, StoredPlacement> placed = new HashMap<>();
  private int capacity = 1_000;
  private long now;

  @Test
  void keepsFlowsEvenAndWithinTheirTasksWhateverComesAndGoes() {
    Random random = new Random(7);
    for (int step = 0; step < 500; step++) {
      String instance = "i" + random.nextInt(6);
      String flow = "f" + random.nextInt(40);
      switch (random.nextInt(8)) {
        case 0 -> {
          if (!instances.remove(instance)) {
            instances.add(instance);
          }
        }
        case 1 -> {
          flows.remove(flow);
          placed.remove(flow);
        }
        default ->
            flows.put(
                flow, new Demand(1 + random.nextInt(5), step % 2 == 0 ? State.NONE : State.SMALL));
      }
      for (int rounds = 0; !plan().isEmpty(); rounds++) {
        assertThat(rounds).isLessThan(5);
      }

      flows.forEach(
          (name, demand) ->
              assertThat(placed.get(name).getInstances())
                  .doesNotHaveDuplicates()
                  .isSubsetOf(instances)
                  .hasSize(Math.min(instances.size(), demand.instances())));
      assertThat(Collections.max(loads()) - Collections.min(loads())).isLessThan(2);
    }
  }

  @Test
  void aNewFlowMovesNoOtherAndANewInstanceTakesFlowsWithoutStateFirst() {
    add("plain", 6, 1, State.NONE);
    add("keyed", 6, 1, State.SMALL);
    plan();
    flows.put("new", new Demand(2, State.NONE));
    assertThat(plan()).containsOnlyKeys("new");

    instances.add("d");
    assertThat(plan().keySet()).hasSize(3).noneMatch(flow -> flow.startsWith("keyed"));
  }

  @Test
  void aFlowWithLargeStateMovesOnlyWhenItsInstanceGoesAndReturnsWithIt() {
    instances.retainAll(List.of("a"));
    add("large", 4, 1, State.LARGE);
    plan();
    instances.add("b");
    assertThat(plan()).isEmpty();

    instances.remove("a");
    plan();
    assertThat(loads()).containsExactly(4L);
    instances.add("a");
    plan();
    assertThat(loads()).containsExactly(0L, 4L);

    instances.remove("a");
    plan();
    now += PlacementPlan.ABSENCE.toMillis() + 1;
    instances.add("a");
    plan();
    assertThat(loads()).containsExactly(4L, 0L);
  }

  @Test
  void narrowsFlowsBeforeItLeavesOneWithoutRoom() {
    capacity = 4;
    add("wide", 12, 3, State.NONE);
    plan();
    assertThat(placed.values()).allMatch(flow -> flow.getInstances().size() == 1);

    flows.put("more", new Demand(1, State.NONE));
    assertThat(plan()).containsOnlyKeys("more");
    assertThat(placed.get("more").getInstances()).isEmpty();
  }

  @Test
  void leavesFlowsThatItHasNotHeardOfWhereTheyAre() {
    add("early", 6, 1, State.NONE);
    plan();
    flows.keySet().removeIf(flow -> !placed.get(flow).getInstances().contains("a"));

    assertThat(plan()).isEmpty();
  }

  @Test
  void spreadsTwoThousandFlowsOverTwentyInstances() {
    instances.clear();
    IntStream.range(0, 19).forEach(n -> instances.add("i" + n));
    add("flow", 2_000, 2, State.SMALL);
    plan();
    instances.add("i19");

    assertThat(plan()).hasSize(200);
    assertThat(loads()).containsOnly(200L);
  }

  private void add(String prefix, int count, int width, State state) {
    IntStream.range(0, count).forEach(n -> flows.put(prefix + n, new Demand(width, state)));
  }

  private Map<String, StoredPlacement> plan() {
    var changes = PlacementPlan.changes(instances, flows, placed, capacity, now);
    placed.putAll(changes);
    return changes;
  }

  private List<Long> loads() {
    return instances.stream()
        .map(each -> placed.values().stream().filter(p -> p.getInstances().contains(each)).count())
        .toList();
  }
}
