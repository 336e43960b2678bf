package io.refinery.service.flow;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.engine.plan.OutputSampler;
import io.refinery.engine.plan.Plan;
import io.refinery.stream.format.JsonColumns;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What a version learns from its source's recent records, to start from on every instance. */
record SampleObservations(Map<String, Map<String, Integer>> subjects, List<Problem> notes) {

  /** Refuses a privacy step that matches nothing in the sample, unless it was accepted before. */
  static SampleObservations of(
      Flow flow,
      TopicUse source,
      Plan plan,
      Supplier<OutputSampler> rehearsal,
      boolean acceptedBefore) {
    if (plan.observations().areTaken()) {
      var unused = rehearsal.get();
    }
    if (!acceptedBefore) {
      plan.hidden().requireMatched("recent record");
    }
    for (int place = 0; place < flow.targets().size(); place++) {
      Target target = flow.targets().get(place);
      if (JsonColumns.areLimited(target, Format.valueOf(source.getFormat()))) {
        new JsonColumns(target, plan.rowSchema(), plan.observations())
            .settle(rehearsal.get().rows(place));
      }
    }
    return new SampleObservations(plan.observations().snapshot(), plan.hidden().unseen());
  }
}
