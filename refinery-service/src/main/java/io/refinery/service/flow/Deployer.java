package io.refinery.service.flow;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.stored.Retirement;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.sink.SinkTopics;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.kafka.Deployment;
import io.refinery.stream.kafka.FlowStreams;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.version.FlowVersion;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Tells this instance's streams what the catalog says should run. */
@Singleton
public final class Deployer {
  private static final Logger LOG = Logger.getLogger(Deployer.class);

  private record Deployed(Deployment deployment, int resumes) {}

  private final FlowStreams streams;
  private final Map<String, Deployed> deployed = new HashMap<>();
  private Set<String> retired = Set.of();

  public Deployer(FlowStreams streams) {
    this.streams = streams;
  }

  public void follow(Catalog catalog) {
    Set<String> retiredNow = new HashSet<>();
    for (Retirement retirement : catalog.all(EntryKind.RETIREMENT)) {
      retiredNow.add(retirement.getIncarnation());
      if (!retired.contains(retirement.getIncarnation())) {
        deployed.remove(retirement.getIncarnation());
        streams.retire(retirement.getName(), retirement.getIncarnation());
      }
    }
    retired = retiredNow;
    for (StoredFlow flow : catalog.all(EntryKind.FLOW)) {
      try {
        deploy(flow, catalog);
      } catch (RuntimeException e) {
        LOG.errorf(e, "The flow %s cannot be deployed", flow.getName());
      }
    }
  }

  private void deploy(StoredFlow flow, Catalog catalog) {
    FlowTopics topics = FlowTopics.of(flow);
    deployed.computeIfPresent(
        flow.getIncarnation(),
        (id, told) -> told.deployment().topics().equals(topics) ? told : null);
    Deployed before = deployed.get(flow.getIncarnation());
    List<FlowVersion> known = before == null ? List.of() : before.deployment().versions();
    boolean ending = FlowDeleter.isUnderWay(flow);
    boolean paused = flow.getPaused() && !ending;
    boolean told =
        before != null
            && before.deployment().paused() == paused
            && before.deployment().ending() == ending
            && before.resumes() == flow.getResumes();
    if (flow.getVersion() == 0 || (told && known.size() == flow.getVersion())) {
      return;
    }
    Stream<FlowVersion> added =
        catalog.versions(flow.getName()).stream().skip(known.size()).map(Deployer::thaw);
    Deployment deployment =
        new Deployment(topics, Stream.concat(known.stream(), added).toList(), paused, ending);
    streams.deploy(deployment);
    deployed.put(flow.getIncarnation(), new Deployed(deployment, flow.getResumes()));
  }

  public static FlowVersion thaw(StoredVersion version) {
    Flow flow = SinkTopics.flowOf(version);
    return new FlowVersion(
        version.getNumber(),
        flow,
        SourceUse.bind(SourceUse.of(version), flow),
        TargetSchemas.byTopic(version.getSchemas()),
        version.getReprocessing(),
        version.getObservations(),
        version.getStates());
  }
}
