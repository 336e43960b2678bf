package io.refinery.stream.operator;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.plan.FlowEdge;
import io.refinery.engine.plan.FlowNode;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.step.EventTime;
import io.refinery.stream.context.SourceTopic;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.time.TimedStep;
import io.refinery.stream.version.KeyedStep;
import io.refinery.stream.version.ReadyVersion;
import io.refinery.stream.version.StreamSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds in a plan where the times of each timed operator come from, and where they go on to. */
final class TimedSteps {
  private final ReadyVersion ready;
  private final TaskContext flow;
  private final Map<Integer, KeyedStep> steps;

  private TimedSteps(ReadyVersion ready, TaskContext flow, Map<Integer, KeyedStep> steps) {
    this.ready = ready;
    this.flow = flow;
    this.steps = steps;
  }

  /** By their state ids. The steps are by their stages, in order. */
  static Map<String, TimedStep> of(
      ReadyVersion ready, TaskContext flow, Map<Integer, KeyedStep> steps) {
    return new TimedSteps(ready, flow, steps).find();
  }

  private Map<String, TimedStep> find() {
    Map<String, TimedStep> timed = new LinkedHashMap<>();
    for (KeyedStep step : steps.values()) {
      EventTime time = step.action().eventTime();
      if (time != null) {
        List<TimedStep.Input> inputs =
            IntStream.range(0, time.columns().size())
                .mapToObj(input -> inputOf(step.stage(), input))
                .toList();
        TimedStep own = new TimedStep(step.stateId(), time, inputs, new ArrayList<>());
        timed.put(step.stateId(), own);
        for (int input = 0; input < inputs.size(); input++) {
          for (String above : inputs.get(input).upstream()) {
            requireNonNull(timed.get(above)).followers().add(new TimedStep.Follower(own, input));
          }
        }
      }
    }
    return timed;
  }

  private TimedStep.Input inputOf(Stage stage, int input) {
    Plan plan = ready.plan();
    FlowNode own = plan.nodeOf(stage);
    String inOwn = input == 0 ? lastTimedIn(own, stage.index()) : null;
    if (inOwn != null) {
      return new TimedStep.Input(List.of(), List.of(inOwn), flow.keySpread());
    }
    List<StreamSource> sources = new ArrayList<>();
    List<String> upstream = new ArrayList<>();
    Set<FlowNode> seen = new HashSet<>();
    for (Deque<FlowEdge> open = new ArrayDeque<>(plan.graph().inputsOf(own, input));
        !open.isEmpty(); ) {
      FlowNode node = open.pop().from();
      if (seen.add(node)) {
        String timed = lastTimedIn(node, Integer.MAX_VALUE);
        if (timed != null) {
          upstream.add(timed);
        } else if (node.kind() == FlowNode.Kind.SOURCE) {
          sources.add(ready.version().sources().get(node.place()));
        } else {
          open.addAll(plan.graph().inputsOf(node));
        }
      }
    }
    List<SourceTopic> topics =
        flow.topics().stream()
            .filter(topic -> sources.stream().anyMatch(source -> source.reads(topic.name())))
            .toList();
    return new TimedStep.Input(topics, upstream, flow.keySpread());
  }

  private @Nullable String lastTimedIn(FlowNode node, int before) {
    String last = null;
    for (KeyedStep step : steps.values()) {
      if (step.stage().index() < before
          && step.action().eventTime() != null
          && ready.plan().nodeOf(step.stage()).equals(node)) {
        last = step.stateId();
      }
    }
    return last;
  }
}
