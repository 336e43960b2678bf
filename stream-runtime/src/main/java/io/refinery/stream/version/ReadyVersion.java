package io.refinery.stream.version;

import io.refinery.contracts.Topics;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.step.RowAction;
import io.refinery.stream.record.TopicConstraints;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A version with all that it needs to take records: its datasets indexed, its topics there.
 *
 * @param targets one for each of {@link FlowVersion#targets}
 */
public record ReadyVersion(
    FlowVersion version, Plan plan, List<TopicConstraints> targets, TopicConstraints rejects) {
  /** Whether the topic is that of a table or file target. */
  public boolean takesTypedRows(String topic) {
    return Topics.isSink(topic)
        && version.flow().targets().stream()
            .noneMatch(target -> target.connector() != null && topic.equals(target.topic()));
  }

  /** Its targets and its rejects. */
  public List<TopicConstraints> written() {
    return Stream.concat(targets.stream(), Stream.of(rejects)).toList();
  }

  /** Whether a row replaces the one with its key in the target at this place, or is added. */
  public boolean replacesByKey(int target) {
    return topicsOf(target).stream().allMatch(topic -> replacesByKey(target, topic));
  }

  public boolean replacesByKey(int target, TopicConstraints topic) {
    Target.Mode mode = version.flow().targets().get(target).mode();
    return topic.compacted() || mode == Target.Mode.UPSERT || mode == Target.Mode.UPDATE;
  }

  /** The topics of the target at this place. */
  public List<TopicConstraints> topicsOf(int target) {
    List<String> names = version.flow().targets().get(target).topics();
    return targets.stream().filter(topic -> names.contains(topic.topic())).toList();
  }

  /** Whether its tasks remember something for each key: at a step, or of what a target holds. */
  public boolean keepsState() {
    return plan.stages().stream().anyMatch(stage -> !(stage.action() instanceof RowAction))
        || version.sources().stream().anyMatch(source -> source.definition().readsChanges())
        || IntStream.range(0, targets.size()).anyMatch(this::replacesByKey);
  }

  public int number() {
    return version.number();
  }
}
