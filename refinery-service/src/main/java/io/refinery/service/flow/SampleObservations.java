package io.refinery.service.flow;

import io.refinery.contracts.document.Problem;
import io.refinery.engine.plan.OutputSampler;
import io.refinery.engine.plan.Plan;
import io.refinery.stream.format.JsonColumns;
import io.refinery.stream.version.StreamTarget;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What a version learns from its source's recent records, to start from on every instance. */
record SampleObservations(Map<String, Map<String, Integer>> subjects, List<Problem> notes) {

  /** Refuses a privacy step that matches nothing in the sample, unless it was accepted before. */
  static SampleObservations of(
      List<StreamTarget> targets,
      Plan plan,
      Supplier<OutputSampler> rehearsal,
      boolean acceptedBefore) {
    if (plan.observations().areTaken()) {
      var unused = rehearsal.get();
    }
    if (!acceptedBefore) {
      plan.hidden().requireMatched("recent record");
    }
    for (StreamTarget target : targets) {
      if (JsonColumns.areLimited(target)) {
        new JsonColumns(target.definition(), plan.rowSchema(target.place()), plan.observations())
            .settle(rehearsal.get().rows(target.place()));
      }
    }
    return new SampleObservations(plan.observations().snapshot(), plan.hidden().unseen());
  }
}
