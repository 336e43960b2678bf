package io.refinery.service.sink;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.Topics;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.SinkStatus;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.TopicReader;
import io.refinery.service.cluster.Worker;
import io.refinery.service.connection.ServerConnections;
import io.refinery.stream.kafka.StreamReport;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Brings Kafka Connect into line with the flows, once a second. Every instance watches, and the
 * controller acts. While no flow has a sink, Connect is never called.
 */
public final class SinkReconciler implements AutoCloseable {
  private static final Duration BETWEEN_PURGES = Duration.ofSeconds(30);
  private static final Duration BETWEEN_LOGINS = Duration.ofSeconds(10);

  /** A flow's sinks. They are made anew after an edit, a pause or a resume. */
  private record Known(StoredFlow flow, List<Watch> watches) {}

  /** What is known of one sink. */
  private static final class Watch {
    final Sink sink;
    volatile Condition condition = Condition.STARTING;
    volatile SinkOffsets.@Nullable Backlog backlog;
    boolean mayRestart = true;
    Instant nextLogin = Instant.MIN;
    Instant nextPurge = Instant.MIN;

    Watch(Sink sink) {
      this.sink = sink;
    }
  }

  private record Condition(FlowState state, @Nullable String reason) {
    static final Condition STARTING = new Condition(FlowState.WAITING, "the sink is starting");
  }

  private final CatalogFollower follower;
  private final ServerConnections connections;
  private final ConnectCluster connect;
  private final Cluster cluster;
  private final TopicReader reader;
  private final SinkOffsets backlogs;
  private final RefusalRelay relay;
  private final SinkRemoval removal;
  private final Map<String, Known> flows = new ConcurrentHashMap<>();
  private @Nullable Worker worker;

  /** Without the URL of a Connect cluster, sinks wait and say so. */
  public SinkReconciler(
      KafkaAccess kafka,
      CatalogFollower follower,
      ServerConnections connections,
      @Nullable String connectUrl) {
    this.follower = follower;
    this.connections = connections;
    connect = new ConnectCluster(connectUrl);
    cluster = new Cluster(kafka);
    reader = new TopicReader(cluster);
    backlogs = new SinkOffsets(cluster, reader);
    relay = new RefusalRelay(kafka, cluster, reader);
    removal = new SinkRemoval(cluster, connect, backlogs);
  }

  public void start(BooleanSupplier isController) {
    worker = new Worker("sinks", running -> round(isController.getAsBoolean()));
    worker.start();
  }

  /**
   * Adds a flow's sinks to its stream's report. A running flow waits, or fails, with the sinks of
   * its current targets. That of a removed target may never work, and no edit could mend it.
   */
  public StreamReport addTo(StreamReport stream, StoredFlow flow, Catalog catalog) {
    Set<String> current = new HashSet<>();
    for (Watch watch : watches(flow, catalog)) {
      if (watch.sink.current()) {
        current.add(watch.sink.name());
      }
      if (stream.state() == FlowState.RUNNING || stream.state() == FlowState.PAUSED) {
        try {
          watch.backlog = backlogs.of(watch.sink.name());
        } catch (KafkaException away) {
          // The last figures stand, and the flow itself tells of the broker.
        }
      }
    }
    List<SinkStatus> sinks = lastSeen(flow, catalog);
    SinkStatus worst =
        Stream.of(FlowState.FAILED, FlowState.WAITING)
            .flatMap(state -> sinks.stream().filter(sink -> sink.state() == state))
            .filter(sink -> current.contains(sink.connector()))
            .findFirst()
            .orElse(null);
    return worst == null || stream.state() != FlowState.RUNNING
        ? stream.with(stream.state(), stream.reason(), sinks)
        : stream.with(worst.state(), worst.target() + ": " + worst.error(), sinks);
  }

  /** A flow's sinks as the last round saw them. */
  public List<SinkStatus> lastSeen(StoredFlow flow, Catalog catalog) {
    List<SinkStatus> sinks = new ArrayList<>();
    for (Watch watch : watches(flow, catalog)) {
      SinkStatus status = statusOf(watch, flow.getPaused());
      if (watch.sink.current() || status.lag() > 0) {
        sinks.add(status);
      }
    }
    return sinks;
  }

  /** What each of a flow's sinks needs to write its backlog with one task, by the sink's name. */
  public Map<String, Map<String, String>> settingsOf(StoredFlow flow, Catalog catalog) {
    Map<String, Map<String, String>> settings = new HashMap<>();
    for (Sink sink : Sink.allOf(flow, catalog)) {
      try {
        settings.put(
            sink.name(), SinkSettings.of(sink, 1, connections.of(catalog, sink.project())));
      } catch (DataRefusal connectionGone) {
        // Its rows stay in its topic.
      }
    }
    return settings;
  }

  @Override
  public void close() {
    if (worker != null) {
      worker.close();
    }
    relay.close();
    cluster.close();
    reader.close();
  }

  private SinkStatus statusOf(Watch watch, boolean paused) {
    SinkOffsets.Backlog backlog = watch.backlog;
    Condition now = watch.condition;
    if (paused) {
      now = new Condition(FlowState.PAUSED, null);
    } else if (now.state() == FlowState.RUNNING
        && backlog != null
        && backlog.waitingFor() != null) {
      now = new Condition(FlowState.WAITING, backlog.waitingFor());
    }
    return new SinkStatus(
        watch.sink.description() + (watch.sink.current() ? "" : " (removed)"),
        watch.sink.name(),
        now.state(),
        now.reason() == null ? null : connections.withoutSecrets(now.reason()),
        backlog == null ? 0 : backlog.rows());
  }

  private List<Watch> watches(StoredFlow flow, Catalog catalog) {
    return flows
        .compute(
            flow.getIncarnation(),
            (incarnation, known) ->
                known != null && known.flow().equals(flow)
                    ? known
                    : new Known(flow, Sink.allOf(flow, catalog).stream().map(Watch::new).toList()))
        .watches();
  }

  private void round(boolean acts) {
    Catalog catalog = follower.current();
    List<StoredFlow> all = catalog.all(EntryKind.FLOW);
    flows
        .keySet()
        .retainAll(all.stream().map(StoredFlow::getIncarnation).collect(Collectors.toSet()));
    Map<String, ConnectCluster.Connector> connectors = null;
    for (StoredFlow flow : all) {
      for (Watch watch : watches(flow, catalog)) {
        try {
          SinkOffsets.Backlog backlog = backlogs.of(watch.sink.name());
          watch.backlog = backlog;
          if (acts && backlog != null) {
            collect(watch, backlog, flow);
          }
          connectors = connectors == null ? connect.connectors() : connectors;
          ConnectCluster.Connector connector = connectors.get(watch.sink.name());
          boolean changed =
              acts && backlog != null && align(watch, backlog, connector, flow, catalog);
          watch.condition = changed ? Condition.STARTING : conditionOf(connector);
        } catch (ConnectCluster.Unmet unmet) {
          watch.condition = new Condition(unmet.state, unmet.getMessage());
        } catch (DataRefusal | KafkaException e) {
          watch.condition = new Condition(FlowState.WAITING, e.getMessage());
        }
      }
    }
    if (acts) {
      removal.follow(catalog.all(EntryKind.RETIREMENT));
    }
  }

  private static Condition conditionOf(ConnectCluster.@Nullable Connector connector) {
    if (connector != null && connector.lacksLogin()) {
      return new Condition(
          FlowState.WAITING, "the worker cannot log in to Kafka: " + connector.failure());
    } else if (connector != null && connector.failure() != null) {
      return new Condition(FlowState.FAILED, connector.failure());
    }
    return connector != null && connector.isRunning()
        ? new Condition(FlowState.RUNNING, null)
        : Condition.STARTING;
  }

  /** A sink reports a refusal before it commits the offset, so no row is purged unrelayed. */
  private void collect(Watch watch, SinkOffsets.Backlog backlog, StoredFlow flow) {
    FlowTopics topics = FlowTopics.of(flow);
    if (watch.sink.target().takesTypedRows()) {
      cluster.findOrCreate(watch.sink.refusedTopic(), 1, topics.settingsOf(topics.commands()));
      Instant turnEnds = Instant.now().plusSeconds(2);
      while (!relay.relay(watch.sink, topics)) {
        if (Instant.now().isAfter(turnEnds)) {
          return;
        }
      }
    }
    if (!backlog.written().isEmpty() && Instant.now().isAfter(watch.nextPurge)) {
      cluster.purge(alsoProfiled(watch.sink.name(), backlog.written()));
      watch.nextPurge = Instant.now().plus(BETWEEN_PURGES);
    }
  }

  /** Rows that a profile has yet to count stay, though the sink has written them. */
  private Map<TopicPartition, Long> alsoProfiled(String topic, Map<TopicPartition, Long> written) {
    if (follower.current().find(EntryKind.WATCH, topic) == null) {
      return written;
    }
    Map<TopicPartition, Long> both = new HashMap<>();
    cluster
        .committed(Topics.PROFILES + Topics.READERS)
        .forEach(
            (partition, next) -> {
              if (written.containsKey(partition)) {
                both.put(partition, Math.min(next.offset(), written.get(partition)));
              }
            });
    return both;
  }

  /** Takes one step towards what the flow wants, and says whether it had to. */
  private boolean align(
      Watch watch,
      SinkOffsets.Backlog backlog,
      ConnectCluster.@Nullable Connector connector,
      StoredFlow flow,
      Catalog catalog) {
    Sink sink = watch.sink;
    if (!sink.current() && backlog.rows() == 0) {
      if (connector != null) {
        connect.delete(sink.name());
      }
      return connector != null;
    } else if (connector != null && connector.isPaused() != flow.getPaused()) {
      connect.setPaused(sink.name(), flow.getPaused());
      return true;
    } else if (flow.getPaused()) {
      return false;
    }
    Map<String, String> wanted =
        SinkSettings.of(sink, backlog.partitions(), connections.of(catalog, sink.project()));
    boolean outdated = connector == null || !connector.settings().equals(wanted);
    boolean restarts = watch.mayRestart && connector != null && connector.failure() != null;
    if (outdated) {
      connect.put(sink.name(), wanted);
    } else if (restarts) {
      connect.restartFailed(sink.name());
    } else if (connector != null
        && connector.lacksLogin()
        && Instant.now().isAfter(watch.nextLogin)) {
      // Connect gives a task up for good, though a token endpoint may only have been away.
      watch.nextLogin = Instant.now().plus(BETWEEN_LOGINS);
      connect.restartFailed(sink.name());
    }
    watch.mayRestart = false;
    return outdated || restarts;
  }
}
