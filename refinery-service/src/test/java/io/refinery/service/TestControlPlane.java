package io.refinery.service;

import io.micrometer.core.instrument.MeterRegistry;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.engine.dataset.Datasets;
import io.refinery.service.block.BlockLibrary;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.connection.ConnectionLibrary;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.control.ControlPlane;
import io.refinery.service.control.ControlSettings;
import io.refinery.service.dataset.DatasetFeeds;
import io.refinery.service.dataset.DatasetLibrary;
import io.refinery.service.dataset.LoadedDatasets;
import io.refinery.service.dataset.Standardizer;
import io.refinery.service.editor.Editor;
import io.refinery.service.editor.WorkspaceFiles;
import io.refinery.service.flow.Diffs;
import io.refinery.service.flow.Flows;
import io.refinery.service.job.Jobs;
import io.refinery.service.lineage.Lineage;
import io.refinery.service.lineage.LineageBuilder;
import io.refinery.service.project.Definitions;
import io.refinery.service.project.Projects;
import io.refinery.service.reject.RejectService;
import io.refinery.stream.kafka.FlowStreams;
import java.time.InstantSource;
import java.util.function.Function;
import java.util.function.Predicate;

/** An instance's beans, with the test's own streams and clock. */
public final class TestControlPlane implements AutoCloseable {
  private final Injector beans = new Injector();
  private final ControlPlane control;

  public TestControlPlane(
      KafkaAccess kafka,
      SchemaRegistry registry,
      ControlSettings settings,
      Function<Datasets, FlowStreams> streamsUsing,
      MeterRegistry meters,
      InstantSource clock) {
    beans.bind(KafkaAccess.class, () -> kafka);
    beans.bind(SchemaRegistry.class, () -> registry);
    beans.bind(ControlSettings.class, () -> settings);
    beans.bind(Datasets.class, () -> get(LoadedDatasets.class));
    beans.bind(FlowStreams.class, () -> streamsUsing.apply(get(Datasets.class)));
    beans.bind(MeterRegistry.class, () -> meters);
    beans.bind(InstantSource.class, () -> clock);
    control = get(ControlPlane.class);
  }

  public <T> T get(Class<T> bean) {
    return beans.get(bean);
  }

  public void start() {
    control.start();
  }

  public boolean isReady() {
    return get(CatalogFollower.class).isLoaded();
  }

  public Catalog catalog() {
    return get(CatalogFollower.class).fresh();
  }

  public WorkspaceFiles files(String project) {
    return new WorkspaceFiles(get(ServerConnections.class).workspaceOf(project));
  }

  public Lineage lineage(String project, Predicate<String> maySee) {
    return LineageBuilder.of(project, maySee, catalog(), get(ServerConnections.class));
  }

  public Editor editor() {
    return get(Editor.class);
  }

  public Flows flows() {
    return get(Flows.class);
  }

  public Diffs diffs() {
    return get(Diffs.class);
  }

  public Standardizer standardizing() {
    return get(Standardizer.class);
  }

  public Jobs jobs() {
    return get(Jobs.class);
  }

  public ConnectionLibrary connections() {
    return get(ConnectionLibrary.class);
  }

  public RejectService rejectService() {
    return get(RejectService.class);
  }

  public DatasetLibrary datasets() {
    return get(DatasetLibrary.class);
  }

  public DatasetFeeds feeds() {
    return get(DatasetFeeds.class);
  }

  public Projects projects() {
    return get(Projects.class);
  }

  public BlockLibrary blocks() {
    return get(BlockLibrary.class);
  }

  public Definitions definitions() {
    return get(Definitions.class);
  }

  @Override
  public void close() {
    control.close();
  }
}
