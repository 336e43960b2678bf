package io.refinery.service.control;

import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.service.block.BlockRules;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.connection.ConnectionRules;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.dataset.DatasetContent;
import io.refinery.service.dataset.DatasetFeeds;
import io.refinery.service.dataset.DatasetLibrary;
import io.refinery.service.dataset.PartStore;
import io.refinery.service.dataset.Parts;
import io.refinery.service.flow.FlowContent;
import io.refinery.service.flow.Throughput;
import io.refinery.service.job.JobContext;
import io.refinery.service.job.JobRules;
import io.refinery.service.monitor.Breaches;
import io.refinery.service.monitor.Monitoring;
import io.refinery.service.process.InstanceId;
import io.refinery.service.profile.ProfileSettings;
import io.refinery.service.project.DefinitionDecisions;
import io.refinery.service.project.Definitions;
import io.refinery.service.project.DraftRules;
import io.refinery.service.project.ProjectContents;
import io.refinery.service.project.ProjectRules;
import io.refinery.service.project.Projects;
import io.refinery.service.sink.SinkReconciler;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.TopicFormats;
import io.refinery.stream.kafka.FlowStreams;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.InstantSource;
import java.util.List;

/**
 * Makes the beans that need a setting, or that other modules define. The rest are injected as they
 * are.
 */
@Singleton
public final class ControlBeans {
  private final ControlSettings settings;

  ControlBeans(ControlSettings settings) {
    this.settings = settings;
  }

  @Produces
  @Singleton
  ServerConnections connections() {
    return settings.connections();
  }

  @Produces
  @Singleton
  ProfileSettings profileSettings() {
    return settings.profiles();
  }

  @Produces
  @Singleton
  Cluster cluster(KafkaAccess kafka) {
    return new Cluster(kafka);
  }

  @Produces
  @Singleton
  RecordFormats formats(SchemaRegistry registry) {
    return new TopicFormats(registry);
  }

  @Produces
  @Singleton
  Parts parts(Cluster cluster) {
    return new Parts(cluster, settings.data().resolve("datasets"));
  }

  @Produces
  @Singleton
  DatasetLibrary datasets(CatalogFollower follower, ControllerClient requests, PartStore store) {
    return new DatasetLibrary(follower, requests, store, settings.types());
  }

  @Produces
  @Singleton
  SinkReconciler sinks(KafkaAccess kafka, CatalogFollower follower) {
    return new SinkReconciler(kafka, follower, settings.connections(), settings.connectUrl());
  }

  @Produces
  @Singleton
  Breaches breaches(Monitoring monitoring) {
    return monitoring.breaches();
  }

  @Produces
  @Singleton
  Throughput throughput(FlowStreams streams, InstantSource clock) {
    return new Throughput(streams::lastReport, clock);
  }

  @Produces
  @Singleton
  DefinitionDecisions definitionDecisions(ProjectContents contents) {
    return new DefinitionDecisions(
        List.of(
            new ProjectRules(contents),
            new DraftRules(),
            new ConnectionRules(settings.connections(), contents),
            new BlockRules(),
            new JobRules(settings.connections(), settings.jobs())));
  }

  @Produces
  @Singleton
  Projects projects(
      CatalogFollower follower,
      Definitions definitions,
      DefinitionDecisions decisions,
      ProjectContents contents,
      DatasetContent datasets,
      FlowContent flows) {
    // An import makes things in this order: datasets, then definitions, then the flows that use
    // both.
    contents.add(datasets);
    Projects projects =
        new Projects(
            follower, definitions, decisions, contents, settings.connections()::workspaceOf);
    contents.add(flows);
    return projects;
  }

  /** It takes the projects so that they are made first: its rules ask what projects hold. */
  @Produces
  @Singleton
  Controller controller(
      Cluster cluster,
      CatalogFollower follower,
      RequestDispatcher dispatcher,
      InstantSource clock,
      Projects unusedProjects) {
    return new Controller(cluster, follower, dispatcher, clock, InstanceId.keptIn(settings.data()));
  }

  @Produces
  @Singleton
  JobContext jobContext(
      ControllerClient requests, PartStore store, DatasetFeeds feeds, InstantSource clock) {
    return new JobContext(
        InstanceId.keptIn(settings.data()),
        settings.data().resolve("runs"),
        settings.jobs(),
        requests,
        store,
        feeds,
        settings.connections(),
        clock);
  }
}
