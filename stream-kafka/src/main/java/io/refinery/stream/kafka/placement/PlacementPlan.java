package io.refinery.stream.kafka.placement;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.stored.stream.StoredPlacement;
import io.refinery.stream.context.TaskContext;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Spreads flows over instances, so that no instance has two more than another, and moves as few as
 * that allows.
 */
public final class PlacementPlan {
  /** How long an instance may be away, and still get back the flows whose state it has. */
  public static final Duration ABSENCE = Duration.ofMinutes(10);

  /** What a flow has to restore when it moves. One with much moves only if its instance goes. */
  enum State {
    NONE,
    SMALL,
    LARGE
  }

  /** The most instances that a flow can use. */
  record Demand(int instances, State state) {}

  private final Map<String, Demand> flows;
  private final int capacity;
  private final long now;
  private final Map<String, Integer> loads = new TreeMap<>();
  private final Map<String, List<String>> placed = new TreeMap<>();
  private final Map<String, Map<String, Long>> away = new HashMap<>();
  private final Set<String> moved = new HashSet<>();

  private PlacementPlan(Map<String, Demand> flows, int capacity, long now) {
    this.flows = new TreeMap<>(flows);
    this.capacity = capacity;
    this.now = now;
  }

  /**
   * The placements that have to change.
   *
   * @param current may have flows that this instance has not heard of yet, which stay as they are
   * @param capacity the most flows that one instance can hold
   */
  static Map<String, StoredPlacement> changes(
      Collection<String> instances,
      Map<String, Demand> flows,
      Map<String, StoredPlacement> current,
      int capacity,
      long now) {
    PlacementPlan plan = new PlacementPlan(flows, capacity, now);
    instances.forEach(instance -> plan.loads.put(instance, 0));
    int widest = plan.widest();
    flows.keySet().forEach(flow -> plan.keep(flow, current.get(flow), widest));
    current.forEach(
        (flow, placement) -> {
          if (!flows.containsKey(flow)) {
            placement.getInstances().forEach(instance -> plan.count(instance, 1));
          }
        });
    // Each flow gets its first instance before any gets a second.
    for (int width = 1; width <= widest; width++) {
      plan.fillUpTo(width);
    }
    plan.balance();
    Map<String, StoredPlacement> changes = new HashMap<>();
    plan.placed.forEach(
        (flow, own) -> changes.put(flow, new StoredPlacement(own, plan.away.get(flow))));
    changes.entrySet().removeIf(each -> each.getValue().equals(current.get(each.getKey())));
    return changes;
  }

  /** The most instances that one flow can have, if all are to find room. */
  private int widest() {
    int width = loads.size();
    while (width > 1 && placesAt(width) > (long) capacity * loads.size()) {
      width--;
    }
    return width;
  }

  private long placesAt(int width) {
    return flows.values().stream().mapToLong(flow -> Math.min(width, flow.instances)).sum();
  }

  private void keep(String flow, @Nullable StoredPlacement before, int widest) {
    List<String> own = new ArrayList<>();
    Map<String, Long> gone = new TreeMap<>();
    if (before != null) {
      gone.putAll(before.getAway());
      gone.values().removeIf(since -> now - since > ABSENCE.toMillis());
      gone.keySet().stream().filter(loads::containsKey).forEach(own::add);
      if (gone.keySet().removeAll(own)) {
        moved.add(flow);
      }
      for (String instance : before.getInstances()) {
        if (loads.containsKey(instance)) {
          own.add(instance);
        } else if (demandOf(flow).state != State.NONE) {
          gone.put(instance, now);
        }
      }
    }
    int width = Math.min(own.size(), Math.min(widest, demandOf(flow).instances));
    own.subList(width, own.size()).clear();
    own.forEach(instance -> count(instance, 1));
    placed.put(flow, own);
    away.put(flow, gone);
  }

  private void fillUpTo(int width) {
    placed.forEach(
        (flow, own) -> {
          if (own.size() < Math.min(width, demandOf(flow).instances)) {
            loads.keySet().stream()
                .filter(instance -> !own.contains(instance) && loadOf(instance) < capacity)
                .min(
                    Comparator.comparingInt(this::loadOf)
                        .thenComparingInt(instance -> affinity(flow, instance)))
                .ifPresent(
                    instance -> {
                      own.add(instance);
                      count(instance, 1);
                    });
          }
        });
  }

  private void balance() {
    boolean goesOn = true;
    while (goesOn) {
      List<String> byLoad =
          loads.keySet().stream().sorted(Comparator.comparingInt(this::loadOf)).toList();
      goesOn = false;
      for (int low = 0; low < byLoad.size() && !goesOn; low++) {
        for (int high = byLoad.size() - 1; high > low && !goesOn; high--) {
          goesOn = moveOne(byLoad.get(high), byLoad.get(low));
        }
      }
    }
  }

  /** A flow loses one instance at most, so that a standby can take over. */
  private boolean moveOne(String from, String to) {
    if (loadOf(from) - loadOf(to) < 2) {
      return false;
    }
    Optional<Map.Entry<String, List<String>>> chosen =
        placed.entrySet().stream()
            .filter(each -> each.getValue().contains(from) && !each.getValue().contains(to))
            .filter(each -> mayMove(each.getKey()))
            .min(Comparator.comparing(each -> demandOf(each.getKey()).state));
    chosen.ifPresent(
        flow -> {
          flow.getValue().remove(from);
          flow.getValue().add(to);
          count(from, -1);
          count(to, 1);
          moved.add(flow.getKey());
        });
    return chosen.isPresent();
  }

  private boolean mayMove(String flow) {
    State state = demandOf(flow).state;
    return state == State.NONE || (state == State.SMALL && !moved.contains(flow));
  }

  private Demand demandOf(String flow) {
    return requireNonNull(flows.get(flow));
  }

  private int loadOf(String instance) {
    return loads.getOrDefault(instance, 0);
  }

  private void count(String instance, int more) {
    loads.computeIfPresent(instance, (same, load) -> load + more);
  }

  /** Breaks ties, so that no one instance comes first in all flows and reports for them all. */
  private static int affinity(String flow, String instance) {
    return TaskContext.hashOf((flow + instance).getBytes(StandardCharsets.UTF_8));
  }
}
