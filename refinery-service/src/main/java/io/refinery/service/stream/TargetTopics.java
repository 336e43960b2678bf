package io.refinery.service.stream;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.flow.Target;
import io.refinery.engine.plan.Compaction;
import io.refinery.engine.plan.Plan;
import io.refinery.service.stream.task.ReadyVersion;
import io.refinery.service.stream.topic.Admission;
import io.refinery.service.stream.topic.Admission.Placement;
import io.refinery.service.stream.topic.StreamAdmin;
import io.refinery.service.stream.topic.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds or makes the topics of a version's targets, and says how records go into them. */
final class TargetTopics {
  private TargetTopics() {}

  static List<Admission> of(StreamAdmin cluster, FlowVersion version, Plan plan, Layout layout) {
    Topic source = layout.source();
    plan.observations().recall(version.observations());
    List<Admission> topics = new ArrayList<>();
    for (Target target : version.flow().targets()) {
      String name = requireNonNull(target.topic(), "a stream's targets are topics");
      if (target.hasSink()) {
        topics.add(
            cluster.findOrCreate(name, source.partitions(), source.settingsForSink()).admission());
        continue;
      }
      Compaction compaction = plan.compactionOf(topics.size());
      Map<String, String> settings =
          compaction.isHarmless() ? source.settings() : source.settingsWithoutCompaction();
      Topic topic = cluster.findOrCreate(name, source.partitions(), settings);
      Admission admission = topic.admission(placement(topic, layout));
      String loss = lossIn(admission, compaction);
      if (loss != null && admission.placement() != Placement.BY_SOURCE) {
        throw new Lacking(loss);
      }
      topics.add(admission);
    }
    return topics;
  }

  /** A flow of release 0.1 runs on with a target that loses rows, but not in silence. */
  static @Nullable String lossOf(ReadyVersion ready) {
    for (int i = 0; i < ready.targets().size(); i++) {
      Admission topic = ready.targets().get(i);
      String loss = topic.compacted() ? lossIn(topic, ready.plan().compactionOf(i)) : null;
      if (loss != null) {
        return loss;
      }
    }
    return null;
  }

  private static @Nullable String lossIn(Admission topic, Compaction compaction) {
    String objection = topic.compacted() ? compaction.objectionTo(topic.topic()) : null;
    return objection == null ? null : objection + "; " + Compaction.remedy();
  }

  private static Placement placement(Topic topic, Layout layout) {
    if (layout.earlyTargets().contains(topic.id())) {
      return Placement.BY_SOURCE;
    }
    boolean alike = topic.partitions() == layout.source().partitions();
    return alike ? Placement.BY_NEW_KEY : Placement.BY_KEY;
  }
}
