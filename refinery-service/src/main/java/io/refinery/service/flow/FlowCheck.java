package io.refinery.service.flow;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.registry.AvroWireSchema;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.topic.ValueReader;
import io.refinery.contracts.Sinks;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.stored.FrozenSchema;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.engine.plan.OutputSampler;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.dataset.DatasetMetadata;
import io.refinery.service.monitor.MonitorCheck;
import io.refinery.service.sink.SinkCheck;
import io.refinery.service.sink.SinkTopics;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The check at publish. What it settles is frozen in the version. */
@Singleton
public final class FlowCheck {
  /** A flow that can run. Its version still lacks a number and a time. */
  record Passed(StoredVersion.Builder version, List<Problem> notes) {
    /** What it reads, in words. */
    String topics() {
      return version.getSources().stream()
          .flatMap(
              source ->
                  source.getPattern() == null
                      ? source.getTopics().stream()
                      : Stream.of(source.getPattern()))
          .distinct()
          .collect(Collectors.joining(", "));
    }
  }

  private final TopicLookup topics;
  private final SchemaRegistry registry;
  private final ServerConnections connections;
  private final MonitorCheck monitors;

  public FlowCheck(
      TopicLookup topics,
      SchemaRegistry registry,
      ServerConnections connections,
      MonitorCheck monitors) {
    this.monitors = monitors;
    this.topics = topics;
    this.registry = registry;
    this.connections = connections;
  }

  /**
   * Checks a flow among the others, or throws a {@link Refusal}. An import rehearses on a thread of
   * its own, and shares the sample's consumer with the controller.
   *
   * @param flow with the topics of its sinks
   * @param acceptedBefore a sample cannot then show that a name is a slip
   */
  Passed check(Flow flow, String text, boolean acceptedBefore, boolean registers, Catalog catalog) {
    return settle(flow, text, acceptedBefore, registers, catalog);
  }

  /** The same check, which leaves no trace. */
  Passed rehearse(Flow flow, String text, Catalog catalog) {
    StoredFlow live = catalog.find(EntryKind.FLOW, flow.name());
    Flow routed =
        SinkTopics.assign(
            flow, live == null ? new FlowTopics(flow.name(), "new") : FlowTopics.of(live));
    return settle(routed, text, false, false, catalog);
  }

  private synchronized Passed settle(
      Flow flow, String text, boolean acceptedBefore, boolean registers, Catalog catalog) {
    List<Problem> problems = new ArrayList<>(StreamRules.problemsOf(flow));
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    FlowDependencies graph = new FlowDependencies(catalog, flow.name());
    List<SourceUse> sources = graph.sourcesOf(flow);
    FlowVersion draft =
        TextColumns.withLineTargets(
            new FlowVersion(0, flow, SourceUse.bind(sources, flow)),
            inputs -> compile(flow, inputs, catalog));
    List<TopicUse> targets = draft.targets().stream().map(FlowCheck::use).toList();
    problems.addAll(graph.problemsOf(flow, sources, targets));
    problems.addAll(monitors.problemsOf(flow, catalog));
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    StoredVersion.Builder version =
        SourceUse.store(sources, StoredVersion.newBuilder())
            .setFlow(flow.name())
            .setProject(flow.project())
            .setText(text)
            .setTargets(targets);
    try {
      Function<StreamSource, List<String>> topicsOf =
          source -> source.subscription().among(topics::names);
      SourceSamples sample = SourceSamples.take(draft.sources(), topicsOf, topics, registry);
      Plan plan = compile(flow, sample.rowSchemas(acceptedBefore), catalog);
      Supplier<OutputSampler> rehearsal = once(() -> new OutputSampler(plan, sample.rows()));
      SampleObservations seen =
          SampleObservations.of(draft.targets(), plan, rehearsal, acceptedBefore);
      version.setObservations(seen.subjects());

      List<Problem> notes =
          CompactionCheck.check(draft.targets(), topicsOf, plan, topics::isCompacted);
      SinkCheck sinks =
          new SinkCheck(
              draft,
              plan,
              rehearsal,
              target -> AvroWireSchema.among(sample.schemasOf(target)),
              connections.of(catalog, flow.project()));
      TargetSchemas schemas =
          new TargetSchemas(
              draft.targets(), plan, rehearsal, sample, schemasBefore(flow, catalog), registry);
      if (registers) {
        schemas.register();
      }
      notes.addAll(seen.notes());
      notes.addAll(schemas.notes());
      return passed(version.setSchemas(schemas.frozen()), plan, sinks, notes);
    } catch (UnavailableException away) {
      return withoutRegistry(draft, version, String.valueOf(away.getMessage()), catalog);
    }
  }

  /** A new flow can wait for the registry. An unchecked edit must not replace one that works. */
  private Passed withoutRegistry(
      FlowVersion draft, StoredVersion.Builder version, String outage, Catalog catalog) {
    Flow flow = draft.flow();
    Plan plan =
        compile(flow, Collections.nCopies(flow.sources().size(), RowSchema.UNKNOWN), catalog);
    Span at = flow.source(0).node().span();
    String unchecked = "the flow's schemas cannot be checked, as " + outage;
    if (catalog.version(flow.name(), 1) != null) {
      throw new Refusal(at, unchecked, "publish it again when the registry is back");
    }
    List<FrozenSchema> schemas = new ArrayList<>();
    for (StreamTarget target : draft.targets()) {
      if (!target.definition().takesTypedRows()) {
        FrozenSchema.Builder schema = TargetSchemas.unsettled(target.topic()).setUnasked(true);
        if (ValueReader.schemaType(target.format()) == null) {
          schema.setColumns(
              TextColumns.of(target, plan.rowSchema(target.place()), List::of, List.of()));
        }
        schemas.add(schema.build());
      }
    }
    version.setSchemas(schemas);
    SinkCheck sinks =
        new SinkCheck(
            draft,
            plan,
            () -> new OutputSampler(plan, List.of()),
            target -> List.of(),
            connections.of(catalog, flow.project()));
    return passed(
        version, plan, sinks, List.of(new Problem(at, unchecked + "; it will wait for it", null)));
  }

  private static @Nullable Map<String, FrozenSchema> schemasBefore(Flow flow, Catalog catalog) {
    return catalog.latestVersions().stream()
        .filter(version -> version.getFlow().equals(flow.name()))
        .findFirst()
        .map(version -> TargetSchemas.byTopic(version.getSchemas()))
        .orElse(null);
  }

  private static Plan compile(Flow flow, List<RowSchema> inputs, Catalog catalog) {
    return Plan.compile(flow, inputs, Environment.stream(DatasetMetadata.forChecking(catalog)));
  }

  private static Passed passed(
      StoredVersion.Builder version, Plan plan, SinkCheck sinks, List<Problem> more) {
    return new Passed(
        version.setSinks(sinks.frozen()).setDatasets(plan.datasets().stream().sorted().toList()),
        Stream.of(plan.notes(), sinks.notes(), more).flatMap(List::stream).toList());
  }

  /** A rehearsal uses up the sample's rows, and a flow without typed targets needs none. */
  private static Supplier<OutputSampler> once(Supplier<OutputSampler> making) {
    AtomicReference<@Nullable OutputSampler> made = new AtomicReference<>();
    return () -> requireNonNull(made.updateAndGet(known -> known == null ? making.get() : known));
  }

  private static TopicUse use(StreamTarget target) {
    return new TopicUse(
        target.topic(),
        target.definition().takesTypedRows() ? Sinks.TYPED : target.format().name());
  }
}
