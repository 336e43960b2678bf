package io.refinery.service.flow;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Heading;
import io.refinery.engine.step.Environment;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.dataset.Manifests;
import java.util.ArrayList;
import java.util.List;

/** The check at publish. What it settles is frozen in the version. */
public final class FlowCheck {
  /** A flow that can run. Its version still lacks a number and a time. */
  record Passed(StoredVersion.Builder version, List<Problem> notes) {}

  private final SourceHeadings headings;

  public FlowCheck(SourceHeadings headings) {
    this.headings = headings;
  }

  /**
   * Checks a flow among the others, or throws a {@link Refusal}.
   *
   * @param acceptedBefore a sample cannot then show that a name is a slip
   */
  Passed check(Flow flow, String text, boolean acceptedBefore, Catalog catalog) {
    List<Problem> problems = new ArrayList<>(StreamRules.problemsOf(flow));
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    FlowGraph graph = new FlowGraph(catalog, flow.name());
    TopicUse source = graph.sourceOf(flow);
    List<TopicUse> targets = flow.targets().stream().map(target -> use(target, source)).toList();
    problems.addAll(graph.problemsOf(flow, source, targets));
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    Heading input = headings.of(source.getTopic(), Format.valueOf(source.getFormat()));
    if (acceptedBefore && input.extent() == Heading.Extent.SAMPLED) {
      input = input.opened();
    }
    Plan plan = Plan.compile(flow, input, Environment.stream(Manifests.forChecking(catalog)));
    return new Passed(
        StoredVersion.newBuilder()
            .setFlow(flow.name())
            .setProject(flow.project())
            .setText(text)
            .setSourceFlow(flow.source().flow())
            .setSource(source)
            .setTargets(targets)
            .setDatasets(plan.datasets().stream().sorted().toList()),
        plan.notes());
  }

  private static TopicUse use(Target target, TopicUse source) {
    return new TopicUse(
        target.topic(), target.format() == null ? source.getFormat() : target.format().name());
  }
}
