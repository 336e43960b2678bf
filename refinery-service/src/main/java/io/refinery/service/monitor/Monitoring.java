package io.refinery.service.monitor;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.refinery.contracts.flow.Monitor;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Worker;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.profile.LiveProfiles;
import io.refinery.service.profile.PublishedFlow;
import io.refinery.service.profile.PublishedFlows;
import io.refinery.stream.kafka.FlowStreams;
import io.refinery.stream.kafka.StreamReport;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Runs the flows' monitors while this instance is the controller. Slow work has threads of its own.
 */
@Singleton
public final class Monitoring implements AutoCloseable {
  private static final Duration PROFILE_INTERVAL = Duration.ofSeconds(5);

  /** What monitors read and write. */
  @Singleton
  public record Context(
      CatalogFollower follower,
      PublishedFlows flows,
      FlowStreams streams,
      LiveProfiles profiles,
      Cluster cluster,
      ServerConnections connections,
      MeterRegistry meters,
      InstantSource clock) {}

  private final Context context;
  private final Breaches breaches;
  private final List<Worker> workers = new ArrayList<>();
  private Map<String, RecentCounts> traffic = Map.of();
  private Instant profilesDue = Instant.MIN;

  public Monitoring(Context context) {
    this.context = context;
    breaches = new Breaches(context.flows);
    MultiGauge breached =
        MultiGauge.builder("refinery.monitor.breached")
            .description("1 while a monitor is breached")
            .register(context.meters);
    context.follower.onChange(catalog -> breached.register(statesIn(catalog)));
  }

  public Breaches breaches() {
    return breaches;
  }

  public void start(BooleanSupplier isController) {
    WebhookSender webhookSender = new WebhookSender(breaches, context.connections, context.clock);
    DriftFigures drift = new DriftFigures(context.profiles, context.cluster, context.meters);
    Supplier<Collection<PublishedFlow>> flows =
        () ->
            isController.getAsBoolean()
                ? context.flows.in(context.follower.current()).values()
                : List.of();
    workers.add(new Worker("traffic-monitors", running -> watchTraffic(flows.get())));
    workers.add(new Worker("profile-monitors", running -> watchProfiles(flows.get())));
    workers.add(
        new Worker(
            "drift-metrics", running -> drift.refresh(flows.get(), context.follower.current())));
    workers.add(
        new Worker(
            "webhooks",
            running -> webhookSender.deliver(context.follower.current(), isController)));
    workers.forEach(Worker::start);
  }

  private List<MultiGauge.Row<?>> statesIn(Catalog catalog) {
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    for (PublishedFlow flow : context.flows.in(catalog).values()) {
      for (Monitor monitor : flow.flow().monitors()) {
        Tags tags =
            Tags.of("flow", flow.name(), "monitor", monitor.name(), "type", monitor.type().word());
        rows.add(MultiGauge.Row.of(tags, () -> isBreached(flow.name(), monitor.name()) ? 1 : 0));
      }
    }
    return rows;
  }

  private boolean isBreached(String flow, String monitor) {
    return context.follower.current().startingWith(EntryKind.BREACH, flow + "/").stream()
        .anyMatch(breach -> breach.getMonitor().equals(monitor));
  }

  private void watchTraffic(Collection<PublishedFlow> flows) {
    Catalog catalog = context.follower.current();
    Map<String, RecentCounts> kept = new HashMap<>();
    for (PublishedFlow flow : flows) {
      List<Monitor> monitors =
          flow.flow().monitors().stream()
              .filter(monitor -> !monitor.type().readsProfile())
              .toList();
      StreamReport report = monitors.isEmpty() ? null : context.streams.report(flow.name());
      StoredVersion first = catalog.version(flow.name(), 1);
      if (report == null || first == null) {
        continue;
      }
      Instant now = context.clock.instant();
      for (Monitor monitor : monitors) {
        String id = Breaches.idOf(flow, monitor);
        // A rename, or an edit that leaves a monitor as it was, leaves it its history.
        String key =
            Arrays.asList(
                    flow.incarnation(),
                    monitor.name(),
                    monitor.type(),
                    monitor.source(),
                    monitor.window(),
                    monitor.above(),
                    monitor.below())
                .toString();
        RecentCounts seen = traffic.get(key);
        if (seen == null) {
          seen =
              new RecentCounts(
                  monitor,
                  Instant.ofEpochMilli(first.getAcceptedAt()),
                  catalog.find(EntryKind.BREACH, id),
                  now);
        }
        kept.put(key, seen);
        breaches.report(
            flow,
            monitor,
            seen.observe(
                monitor.source() == null ? report : report.ofSource(monitor.source()), now));
      }
    }
    traffic = kept;
  }

  private void watchProfiles(Collection<PublishedFlow> flows) {
    Instant start = Instant.now();
    if (start.isBefore(profilesDue)) {
      return;
    }
    for (PublishedFlow flow : flows) {
      for (Monitor monitor : flow.flow().monitors()) {
        if (monitor.type().readsProfile()) {
          breaches.report(
              flow,
              monitor,
              ProfileMeasures.observe(
                  monitor,
                  flow.topicsOf(monitor, context.follower.current()),
                  context.profiles,
                  context.clock.instant(),
                  isThere -> breaches.reportBaseline(flow, monitor, isThere)));
        }
      }
    }
    // Resting at least as long as a round took leaves the profile service time for users.
    profilesDue =
        Instant.now()
            .plus(
                Collections.max(List.of(PROFILE_INTERVAL, Duration.between(start, Instant.now()))));
  }

  @Override
  public void close() {
    workers.forEach(Worker::close);
  }
}
