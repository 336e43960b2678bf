package io.refinery.service.control;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.dataset.Datasets;
import io.refinery.service.audit.AuditTrail;
import io.refinery.service.block.BlockLibrary;
import io.refinery.service.block.BlockRules;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.Worker;
import io.refinery.service.connection.ConnectionLibrary;
import io.refinery.service.connection.ConnectionRules;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.dataset.DatasetContent;
import io.refinery.service.dataset.DatasetDecisions;
import io.refinery.service.dataset.DatasetFeeds;
import io.refinery.service.dataset.DatasetKeys;
import io.refinery.service.dataset.DatasetLibrary;
import io.refinery.service.dataset.LoadedDatasets;
import io.refinery.service.dataset.PartStore;
import io.refinery.service.dataset.Parts;
import io.refinery.service.dataset.Standardizer;
import io.refinery.service.diff.RecentRecords;
import io.refinery.service.editor.Editor;
import io.refinery.service.editor.WorkspaceFiles;
import io.refinery.service.flow.Deployer;
import io.refinery.service.flow.Diffs;
import io.refinery.service.flow.FlowCheck;
import io.refinery.service.flow.FlowContent;
import io.refinery.service.flow.FlowDecisions;
import io.refinery.service.flow.FlowReports;
import io.refinery.service.flow.Flows;
import io.refinery.service.flow.SourceFields;
import io.refinery.service.flow.StatusTopic;
import io.refinery.service.flow.Throughput;
import io.refinery.service.flow.TopicSample;
import io.refinery.service.job.JobContext;
import io.refinery.service.job.JobRules;
import io.refinery.service.job.JobSettings;
import io.refinery.service.job.JobWorker;
import io.refinery.service.job.Jobs;
import io.refinery.service.job.RunDecisions;
import io.refinery.service.job.RunInputs;
import io.refinery.service.lineage.Lineage;
import io.refinery.service.lineage.LineageBuilder;
import io.refinery.service.monitor.MonitorCheck;
import io.refinery.service.monitor.Monitoring;
import io.refinery.service.process.InstanceId;
import io.refinery.service.profile.LiveProfiles;
import io.refinery.service.profile.ProfileSettings;
import io.refinery.service.profile.PublishedFlows;
import io.refinery.service.profile.WatchDecisions;
import io.refinery.service.project.DefinitionDecisions;
import io.refinery.service.project.Definitions;
import io.refinery.service.project.DraftRules;
import io.refinery.service.project.ProjectContents;
import io.refinery.service.project.ProjectRules;
import io.refinery.service.project.Projects;
import io.refinery.service.reject.RejectService;
import io.refinery.service.sink.SinkReconciler;
import io.refinery.stream.format.AvroRecords;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.kafka.FlowStreams;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One instance's share of control, put together: it follows the catalog, and may write it. */
public final class ControlPlane implements AutoCloseable {
  /**
   * What an operator chooses.
   *
   * @param data a folder of this instance's own, for what can be rebuilt
   * @param types which columns of an upload have their type inferred, unless it says
   */
  public record Settings(
      Path data,
      ReadOptions.Inference types,
      ServerConnections connections,
      JobSettings jobs,
      @Nullable String connectUrl,
      ProfileSettings profiles) {
    public Settings(
        Path data, ReadOptions.Inference types, ServerConnections connections, JobSettings jobs) {
      this(data, types, connections, jobs, null, ProfileSettings.NONE);
    }
  }

  private final Cluster cluster;
  private final CatalogFollower follower;
  private final ControllerClient requests;
  private final FlowStreams streams;
  private final SinkReconciler sinks;
  private final TopicSample sample;
  private final Controller controller;
  private final Worker watcher;
  private final Flows flows;
  private final DatasetLibrary datasets;
  private final DatasetFeeds feeds;
  private final Worker feeder;
  private final Standardizer standardizing;
  private final Definitions definitions;
  private final Projects projects;
  private final Jobs jobs;
  private final JobWorker jobWorker;
  private final ConnectionLibrary connections;
  private final RejectService rejectService;
  private final DatasetKeys datasetKeys;
  private final SourceFields sourceFields;
  private final Editor editor;
  private final ServerConnections places;
  private final LiveProfiles profiles;
  private final Monitoring monitoring;
  private final Diffs diffs;
  private final Throughput throughput;

  public ControlPlane(
      KafkaAccess kafka,
      SchemaRegistry registry,
      Settings settings,
      Function<Datasets, FlowStreams> streamsUsing,
      MeterRegistry meters,
      InstantSource clock) {
    cluster = new Cluster(kafka);
    follower = new CatalogFollower(cluster);
    requests = new ControllerClient(cluster, follower);
    Parts parts = new Parts(cluster, settings.data().resolve("datasets"));
    LoadedDatasets loaded = new LoadedDatasets(parts, cluster);
    streams = streamsUsing.apply(loaded);
    follower.onChange(catalog -> loaded.follow(catalog).forEach(streams::datasetChanged));
    follower.onChange(new Deployer(streams)::follow);
    PublishedFlows published = new PublishedFlows(settings.profiles());
    profiles = new LiveProfiles(follower, requests, cluster, published, settings.profiles());
    monitoring =
        new Monitoring(
            new Monitoring.Site(
                follower, published, streams, profiles, settings.connections(), meters, clock));
    RecordFormats formats = new AvroRecords(registry);
    PartStore store = new PartStore(requests, parts);
    datasets = new DatasetLibrary(follower, requests, store, settings.types());
    feeds =
        new DatasetFeeds(
            follower,
            requests,
            new DatasetFeeds.Site(kafka, cluster, formats, settings.connections(), store));
    standardizing = new Standardizer(loaded);
    sinks = new SinkReconciler(kafka, follower, settings.connections(), settings.connectUrl());
    FlowReports reports = new FlowReports(streams, sinks);
    flows = new Flows(follower, requests, reports, monitoring.breaches());
    datasetKeys = new DatasetKeys(datasets, loaded);
    sample = new TopicSample(cluster);
    rejectService = new RejectService(follower, flows, streams, datasetKeys, sample);
    sourceFields = new SourceFields(follower, new RecentRecords(kafka, cluster), formats);
    throughput = new Throughput(streams::report, clock);
    StatusTopic statusTopic = new StatusTopic(reports);
    FlowCheck check =
        new FlowCheck(
            sample,
            registry,
            settings.connections(),
            new MonitorCheck(settings.connections(), settings.profiles()));
    FlowDecisions flowDecisions = new FlowDecisions(check, reports, cluster);
    diffs = new Diffs(follower, check, new RecentRecords(kafka, cluster), loaded, formats);
    DatasetDecisions datasetDecisions = new DatasetDecisions();
    ProjectContents contents = new ProjectContents();
    DefinitionDecisions definitionDecisions =
        new DefinitionDecisions(
            List.of(
                new ProjectRules(contents),
                new DraftRules(),
                new ConnectionRules(settings.connections(), contents),
                new BlockRules(),
                new JobRules(settings.connections(), settings.jobs())));
    definitions = new Definitions(follower, requests, definitionDecisions);
    connections = new ConnectionLibrary(follower, definitions, settings.connections(), contents);
    contents.add(new DatasetContent(follower, requests, parts, datasetDecisions));
    projects =
        new Projects(
            follower,
            definitions,
            definitionDecisions,
            contents,
            settings.connections()::workspaceOf);
    contents.add(new FlowContent(flows, flowDecisions));
    RequestDispatcher decisions =
        new RequestDispatcher(
            flowDecisions,
            datasetDecisions,
            definitionDecisions,
            new RunDecisions(datasetDecisions),
            new WatchDecisions(published),
            monitoring.breaches(),
            statusTopic,
            meters);
    String instance = InstanceId.keptIn(settings.data());
    controller = new Controller(cluster, follower, decisions, clock, instance);
    editor =
        new Editor(
            new Editor.Site(
                follower, cluster, registry, settings.connections(), store, loaded, rejectService));
    places = settings.connections();
    jobs = new Jobs(follower, requests, definitions, store);
    jobWorker =
        new JobWorker(
            follower,
            new JobContext(
                instance,
                settings.data().resolve("runs"),
                settings.jobs(),
                requests,
                store,
                feeds,
                settings.connections(),
                clock));
    feeder =
        new Worker(
            "feeder",
            running -> feeds.follow(() -> running.getAsBoolean() && controller.isActive()));
    CatalogMetrics metrics = new CatalogMetrics(sinks, meters, clock);
    watcher =
        new Worker(
            "watcher",
            running -> {
              metrics.refresh(follower.current());
              if (controller.isActive()) {
                statusTopic.observe(follower.current());
              }
              if (follower.isLoaded()) {
                loaded.removeUnusedFiles();
                throughput.observe(follower.current().all(EntryKind.FLOW));
              }
            });
    Gauge.builder("refinery.control.active", () -> controller.isActive() ? 1 : 0)
        .description("1 in the instance that is the controller")
        .register(meters);
  }

  /** Returns at once. Kafka may come later. */
  public void start() {
    follower.start();
    controller.start();
    watcher.start();
    feeder.start();
    jobWorker.start();
    sinks.start(controller::isActive);
    monitoring.start(controller::isActive);
  }

  /** Whether this instance knows the flows, and so can answer. */
  public boolean isReady() {
    return follower.isLoaded();
  }

  /** All that was decided before now. */
  public Catalog catalog() {
    return follower.fresh();
  }

  public AuditTrail audit() {
    return new AuditTrail(cluster, requests);
  }

  public Flows flows() {
    return flows;
  }

  public Throughput throughput() {
    return throughput;
  }

  public Lineage lineage(String project, Predicate<String> maySee) {
    return LineageBuilder.of(project, maySee, follower.fresh(), places);
  }

  public Diffs diffs() {
    return diffs;
  }

  public Editor editor() {
    return editor;
  }

  public WorkspaceFiles files(String project) {
    return new WorkspaceFiles(places.workspaceOf(project));
  }

  public LiveProfiles profiles() {
    return profiles;
  }

  public RejectService rejectService() {
    return rejectService;
  }

  public DatasetKeys datasetKeys() {
    return datasetKeys;
  }

  public SourceFields sourceFields() {
    return sourceFields;
  }

  public DatasetLibrary datasets() {
    return datasets;
  }

  public DatasetFeeds feeds() {
    return feeds;
  }

  public Standardizer standardizing() {
    return standardizing;
  }

  public Definitions definitions() {
    return definitions;
  }

  public BlockLibrary blocks() {
    return new BlockLibrary(follower, definitions);
  }

  public RunInputs runInputs() {
    return new RunInputs(follower, places);
  }

  public Jobs jobs() {
    return jobs;
  }

  public Projects projects() {
    return projects;
  }

  public ConnectionLibrary connections() {
    return connections;
  }

  @Override
  public void close() {
    monitoring.close();
    jobWorker.close();
    controller.close();
    watcher.close();
    feeder.close();
    sinks.close();
    follower.close();
    streams.close();
    sample.close();
    requests.close();
    cluster.close();
  }
}
