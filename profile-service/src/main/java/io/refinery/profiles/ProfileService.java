package io.refinery.profiles;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.profiles.config.ProfileSettings;
import io.refinery.profiles.query.ProfileQueryService;
import io.refinery.profiles.read.ChangeWriter;
import io.refinery.profiles.read.PendingStatistics;
import io.refinery.profiles.read.ProfileConsumer;
import io.refinery.profiles.read.WatchedTopics;
import io.refinery.profiles.store.ProfileStores;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.ProfileClient;
import io.refinery.service.cluster.Worker;
import io.refinery.service.process.InstanceId;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One instance, put together. Readers turn records into small changes, which pass through one topic
 * to the stores. So topics come and go while the stores' topology stays as it is.
 */
public final class ProfileService implements AutoCloseable {
  private final Cluster cluster;
  private final WatchedTopics watches;
  private final ProfileStores stores;
  private final Worker reader;
  private final ProfileQueryService answers;
  private final AtomicLong lag = new AtomicLong();

  public ProfileService(
      KafkaAccess kafka,
      SchemaRegistry registry,
      ProfileSettings settings,
      MeterRegistry meters,
      InstantSource clock) {
    String instance = InstanceId.keptIn(settings.data());
    cluster = new Cluster(kafka);
    watches = new WatchedTopics(cluster);
    stores = new ProfileStores(kafka, cluster, settings, instance, clock);
    reader =
        new Worker(
            "profile-reader",
            running -> {
              if (stores.hasStarted()) {
                try (ChangeWriter writer = new ChangeWriter(cluster, settings, instance, meters)) {
                  new ProfileConsumer(
                          cluster,
                          settings,
                          watches,
                          answers()::progress,
                          new PendingStatistics(registry),
                          writer,
                          lag::set)
                      .run(running);
                }
              }
            });
    answers = new ProfileQueryService(cluster, stores, new ProfileClient(settings.token()), clock);
    Gauge.builder("refinery.profile.lag", lag::get)
        .description("Offsets of this instance's partitions that it has yet to profile")
        .register(meters);
    Gauge.builder("refinery.profile.topics", watches::count)
        .description("The topics that are profiled")
        .register(meters);
  }

  /** Returns at once. Kafka may come later. */
  public void start() {
    watches.start();
    stores.start();
    reader.start();
  }

  public boolean isReady() {
    return watches.isLoaded();
  }

  public ProfileQueryService answers() {
    return answers;
  }

  @Override
  public void close() {
    reader.close();
    watches.close();
    stores.close();
    cluster.close();
  }
}
