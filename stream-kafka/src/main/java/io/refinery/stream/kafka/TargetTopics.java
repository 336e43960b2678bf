package io.refinery.stream.kafka;

import io.refinery.engine.plan.Compaction;
import io.refinery.engine.plan.Plan;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.record.TopicConstraints.Placement;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.ReadyVersion;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/** Finds or makes the topics of a version's targets, and says how records go into them. */
public final class TargetTopics {
  private TargetTopics() {}

  static List<TopicConstraints> of(
      Cluster cluster, FlowVersion version, Plan plan, TopicLayout layout) {

    plan.observations().recall(version.observations());
    List<TopicConstraints> topics = new ArrayList<>();
    for (StreamTarget target : version.targets()) {
      String name = target.topic();
      List<StreamSource> sources = target.sources();
      Topic source = Topic.widest(layout.sources().of(sources));
      if (target.definition().hasSink()) {
        topics.add(
            constraintsOf(
                cluster.findOrCreate(name, source.partitions(), source.settingsForSink()),
                TopicConstraints.Placement.BY_SOURCE));
        continue;
      }
      Compaction compaction = plan.compactionOf(target.place());
      Map<String, String> settings =
          compaction.isHarmless() ? source.settings() : source.settingsWithoutCompaction();
      Topic topic = cluster.findOrCreate(name, source.partitions(), settings);
      TopicConstraints constraints =
          constraintsOf(topic, placement(topic, source, sources, layout));
      String loss = lossIn(constraints, compaction);
      if (loss != null && constraints.placement() != Placement.BY_SOURCE) {
        throw new NotReadyException(loss);
      }
      topics.add(constraints);
    }
    return topics;
  }

  /** A flow of release 0.1 runs on with a target that loses rows, but not in silence. */
  static @Nullable String lossOf(ReadyVersion ready) {
    for (int i = 0; i < ready.version().flow().targets().size(); i++) {
      for (TopicConstraints topic : ready.topicsOf(i)) {
        String loss = topic.compacted() ? lossIn(topic, ready.plan().compactionOf(i)) : null;
        if (loss != null) {
          return loss;
        }
      }
    }
    return null;
  }

  private static @Nullable String lossIn(TopicConstraints topic, Compaction compaction) {
    String objection = topic.compacted() ? compaction.objectionTo(topic.topic()) : null;
    return objection == null ? null : objection + "; " + Compaction.remedy();
  }

  private static Placement placement(
      Topic topic, Topic source, List<StreamSource> sources, TopicLayout layout) {
    if (layout.earlyTargets().contains(topic.id())) {
      return Placement.BY_SOURCE;
    }
    // The producers of several topics may each put one key in another partition.
    boolean alike =
        topic.partitions() == source.partitions()
            && sources.stream()
                .allMatch(each -> each.subscription().topics().equals(List.of(source.name())));
    return alike ? Placement.BY_NEW_KEY : Placement.BY_KEY;
  }

  public static TopicConstraints constraintsOf(Topic topic, TopicConstraints.Placement placement) {
    return new TopicConstraints(
        topic.name(),
        topic.id(),
        topic.partitions(),
        placement,
        topic.hasPolicy(TopicConfig.CLEANUP_POLICY_COMPACT),
        topic.maxBytes(),
        topic.number(TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG),
        topic.number(TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG));
  }
}
