package io.refinery.service.control;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Worker;
import io.refinery.service.dataset.DatasetFeeds;
import io.refinery.service.dataset.LoadedDatasets;
import io.refinery.service.flow.Deployer;
import io.refinery.service.job.JobWorker;
import io.refinery.service.monitor.Monitoring;
import io.refinery.service.sink.SinkReconciler;
import io.refinery.stream.kafka.FlowStreams;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.List;

/** Starts and stops an instance's background work: following the catalog, and acting on it. */
@Singleton
public final class ControlPlane implements AutoCloseable {
  private final List<Runnable> starting;
  private final List<Runnable> stopping;

  ControlPlane(
      Cluster cluster,
      CatalogFollower follower,
      ControllerClient requests,
      Controller controller,
      FlowStreams streams,
      Deployer deployer,
      LoadedDatasets datasets,
      DatasetFeeds feeds,
      SinkReconciler sinks,
      JobWorker jobs,
      Monitoring monitoring,
      Housekeeping housekeeping,
      MeterRegistry meters) {
    follower.onChange(catalog -> datasets.follow(catalog).forEach(streams::datasetChanged));
    follower.onChange(deployer::follow);
    Gauge.builder("refinery.control.active", () -> controller.isActive() ? 1 : 0)
        .description("1 in the instance that is the controller")
        .register(meters);
    Worker watcher = new Worker("watcher", running -> housekeeping.run());
    Worker feeder =
        new Worker(
            "feeder",
            running -> feeds.follow(() -> running.getAsBoolean() && controller.isActive()));
    starting =
        List.of(
            follower::start,
            controller::start,
            watcher::start,
            feeder::start,
            jobs::start,
            () -> sinks.start(controller::isActive),
            () -> monitoring.start(controller::isActive));
    stopping =
        List.of(
            monitoring::close,
            jobs::close,
            controller::close,
            watcher::close,
            feeder::close,
            sinks::close,
            follower::close,
            streams::close,
            requests::close,
            cluster::close);
  }

  /** Returns at once. Kafka may come later. */
  public void start() {
    starting.forEach(Runnable::run);
  }

  @PreDestroy
  @Override
  public void close() {
    stopping.forEach(Runnable::run);
  }
}
