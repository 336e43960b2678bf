package io.refinery.service.flow;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.plan.Compaction;
import io.refinery.engine.plan.Plan;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Refuses a target that compaction would rob of rows, and tells of one that is made without it. */
final class CompactionCheck {
  private CompactionCheck() {}

  /**
   * Gives the notes.
   *
   * @param isCompacted says nothing of a topic that is missing
   */
  static List<Problem> check(
      List<StreamTarget> targets,
      Function<StreamSource, List<String>> topicsOf,
      Plan plan,
      Function<String, Optional<Boolean>> isCompacted) {
    List<Problem> notes = new ArrayList<>();
    for (StreamTarget stream : targets) {
      Target target = stream.definition();
      String topic = stream.topic();
      int i = stream.place();
      if (target.hasSink() || plan.compactionOf(i).isHarmless()) {
        continue;
      }
      Span at = target.node().nearest("topic").span();
      Optional<Boolean> compacted = isCompacted.apply(topic);
      String objection = plan.compactionOf(i).objectionTo(topic);
      if (objection != null && compacted.orElse(false)) {
        throw new Refusal(at, objection, Compaction.remedy());
      } else if (compacted.isEmpty()
          && stream.sources().stream()
              .map(topicsOf)
              .allMatch(
                  topics ->
                      !topics.isEmpty()
                          && topics.stream()
                              .allMatch(source -> isCompacted.apply(source).orElse(false)))) {
        notes.add(
            new Problem(
                at,
                "\"%s\" is made without the source's compaction, as a key may have several rows"
                    .formatted(topic),
                objection == null ? "if each has one, set its cleanup.policy to compact" : null));
      }
    }
    return notes;
  }
}
