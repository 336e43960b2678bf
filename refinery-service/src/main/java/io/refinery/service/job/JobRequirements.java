package io.refinery.service.job;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import java.time.Clock;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that a job's flow names, which is all that its process is given.
 *
 * @param datasets those that it reads or writes
 */
record JobRequirements(Set<String> datasets, Set<String> connections, Set<String> secrets) {
  private static final String STAND_IN = "the steps are compiled only to learn what they ask for";

  static JobRequirements of(Flow flow) {
    Set<String> secrets = new TreeSet<>();
    Environment listening =
        new Environment(
            Environment.Mode.BOUNDED,
            Datasets.UNSEEN,
            Clock.systemUTC(),
            name -> {
              secrets.add(name);
              return STAND_IN;
            });
    Set<String> datasets =
        new TreeSet<>(
            Plan.compile(
                    flow,
                    graphOf(flow),
                    Collections.nCopies(flow.sources().size(), RowSchema.UNKNOWN),
                    listening)
                .datasets());
    Stream.concat(
            flow.sources().values().stream().map(Source::dataset),
            flow.targets().stream().map(Target::dataset))
        .filter(Objects::nonNull)
        .forEach(datasets::add);
    return new JobRequirements(datasets, connectionsOf(flow), secrets);
  }

  /** Only a profile job has no targets, and it runs no more than what leads to its rows. */
  static FlowGraph graphOf(Flow flow) {
    return flow.targets().isEmpty() ? FlowGraph.upToLastStep(flow) : FlowGraph.of(flow);
  }

  static Set<String> connectionsOf(Flow flow) {
    return Stream.concat(
            flow.sources().values().stream().map(Source::connection),
            flow.targets().stream().map(Target::connection))
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
