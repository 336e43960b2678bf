package io.refinery.service.monitor;

import io.refinery.contracts.flow.Monitor;
import io.refinery.contracts.report.MonitorStatus;
import io.refinery.contracts.stored.StoredBreach;
import io.refinery.contracts.stored.StoredNotice;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.profile.PublishedFlow;
import io.refinery.service.profile.PublishedFlows;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Breaches as the catalog holds them. The controller opens or ends one in the same transaction in
 * which it queues the notice, so neither a restart nor a second instance repeats it.
 */
public final class Breaches {
  /** A webhook that is away for long is told the latest news, and the catalog does not fill. */
  private static final int MOST_NOTICES_OF_A_FLOW = 200;

  private final PublishedFlows flows;

  /** What other threads have found out, and the controller has yet to write. */
  private final Map<String, Observation> observed = new ConcurrentHashMap<>();

  private final Map<String, Boolean> baselines = new ConcurrentHashMap<>();

  private final Set<String> delivered = ConcurrentHashMap.newKeySet();
  private final Map<String, String> faults = new ConcurrentHashMap<>();

  Breaches(PublishedFlows flows) {
    this.flows = flows;
  }

  static String idOf(PublishedFlow flow, Monitor monitor) {
    return flow.name() + "/" + flow.incarnation() + "/" + monitor.name();
  }

  private static String idOf(StoredBreach breach) {
    return breach.getFlow() + "/" + breach.getIncarnation() + "/" + breach.getMonitor();
  }

  /** Drops what a monitor of an earlier version found. */
  private static String observationId(PublishedFlow flow, Monitor monitor) {
    return idOf(flow, monitor) + "/" + flow.version().getNumber();
  }

  void report(PublishedFlow flow, Monitor monitor, @Nullable Observation observation) {
    if (observation != null) {
      observed.put(observationId(flow, monitor), observation);
    }
  }

  void reportBaseline(PublishedFlow flow, Monitor monitor, boolean isThere) {
    baselines.put(observationId(flow, monitor), isThere);
  }

  void delivered(StoredNotice notice) {
    delivered.add(notice.getId());
  }

  boolean isDelivered(StoredNotice notice) {
    return delivered.contains(notice.getId());
  }

  void failed(StoredNotice notice, String fault) {
    faults.put(notice.getId(), fault);
  }

  /** Forgets the notices that the committed catalog no longer has. */
  void keepOnly(List<StoredNotice> notices) {
    Set<String> ids = notices.stream().map(StoredNotice::getId).collect(Collectors.toSet());
    delivered.retainAll(ids);
    faults.keySet().retainAll(ids);
  }

  /** Keeps a flow's breaches open, and its notices queued, under its new name. */
  public static void rename(String from, String to, CatalogChanges changes) {
    for (StoredBreach breach : changes.catalog().startingWith(EntryKind.BREACH, from + "/")) {
      StoredBreach moved = StoredBreach.newBuilder(breach).setFlow(to).build();
      changes.remove(EntryKind.BREACH, idOf(breach));
      changes.put(EntryKind.BREACH, idOf(moved), moved);
    }
    for (StoredNotice notice : changes.catalog().startingWith(EntryKind.NOTICE, from + "/")) {
      // It keeps its id, by which a webhook knows a notice that it has had.
      changes.remove(EntryKind.NOTICE, keyOf(notice));
      StoredNotice moved =
          StoredNotice.newBuilder(notice)
              .setBreach(StoredBreach.newBuilder(notice.getBreach()).setFlow(to).build())
              .build();
      changes.put(EntryKind.NOTICE, keyOf(moved), moved);
    }
  }

  private static String keyOf(StoredNotice notice) {
    return notice.getBreach().getFlow() + notice.getId().substring(notice.getId().indexOf('/'));
  }

  /** Another instance may have decided since these were found. */
  public void takeOver() {
    observed.clear();
    baselines.clear();
  }

  public void conclude(CatalogChanges changes) {
    Map<String, StoredBreach> unmonitored = new HashMap<>();
    changes
        .catalog()
        .all(EntryKind.BREACH)
        .forEach(breach -> unmonitored.put(idOf(breach), breach));
    Set<String> current = new HashSet<>();
    Collection<PublishedFlow> published = flows.in(changes.catalog()).values();
    for (PublishedFlow flow : published) {
      for (Monitor monitor : flow.flow().monitors()) {
        current.add(observationId(flow, monitor));
        Boolean hasBaseline = baselines.remove(observationId(flow, monitor));
        if (hasBaseline != null) {
          MonitorHistory.of(flow, monitor, changes.catalog()).noteBaseline(hasBaseline, changes);
        }
        StoredBreach open = unmonitored.remove(idOf(flow, monitor));
        Observation found = observed.remove(observationId(flow, monitor));
        if (found != null && found.isBreach() && open == null) {
          begin(flow, monitor, found, changes);
        } else if (found != null && !found.isBreach() && open != null) {
          end(open, found.detail(), changes);
          MonitorHistory.of(flow, monitor, changes.catalog()).add(open, found.detail(), changes);
        }
      }
    }
    observed.keySet().retainAll(current);
    baselines.keySet().retainAll(current);
    MonitorHistory.keepOnly(published, changes);
    unmonitored.values().forEach(breach -> end(breach, "the monitor was removed", changes));
    settleNotices(changes);
  }

  private static void begin(
      PublishedFlow flow, Monitor monitor, Observation found, CatalogChanges changes) {
    StoredBreach breach =
        new StoredBreach(
            flow.name(),
            flow.incarnation(),
            monitor.name(),
            monitor.type().word(),
            changes.now(),
            found.detail(),
            found.arrived(),
            flow.version().getProject(),
            monitor.webhook());
    changes.put(EntryKind.BREACH, idOf(breach), breach);
    queue(breach, null, found.detail(), changes);
  }

  private static void end(StoredBreach breach, String detail, CatalogChanges changes) {
    changes.remove(EntryKind.BREACH, idOf(breach));
    queue(breach, changes.now(), detail, changes);
  }

  /** A flow's notices sort by time. */
  private static void queue(
      StoredBreach breach, @Nullable Long endedAt, String detail, CatalogChanges changes) {
    if (breach.getWebhook() != null) {
      String id =
          String.format(
              Locale.ROOT, "%s/%015d/%s", breach.getFlow(), changes.now(), UUID.randomUUID());
      changes.put(EntryKind.NOTICE, id, new StoredNotice(id, breach, endedAt, detail, null));
      List<StoredNotice> waiting =
          changes.catalog().startingWith(EntryKind.NOTICE, breach.getFlow() + "/");
      if (waiting.size() > MOST_NOTICES_OF_A_FLOW) {
        changes.remove(EntryKind.NOTICE, keyOf(waiting.get(0)));
      }
    }
  }

  private void settleNotices(CatalogChanges changes) {
    for (StoredNotice notice : changes.catalog().all(EntryKind.NOTICE)) {
      String fault = faults.get(notice.getId());
      if (isDelivered(notice)) {
        changes.remove(EntryKind.NOTICE, keyOf(notice));
      } else if (fault != null && !fault.equals(notice.getFault())) {
        changes.put(
            EntryKind.NOTICE,
            keyOf(notice),
            StoredNotice.newBuilder(notice).setFault(fault).build());
      }
    }
  }

  /** How each monitor of a flow stands. */
  public List<MonitorStatus> statusOf(String name, Catalog catalog) {
    PublishedFlow flow = flows.in(catalog).get(name);
    return flow == null
        ? List.of()
        : flow.flow().monitors().stream().map(monitor -> statusOf(flow, monitor, catalog)).toList();
  }

  private static MonitorStatus statusOf(PublishedFlow flow, Monitor monitor, Catalog catalog) {
    StoredBreach breach = catalog.find(EntryKind.BREACH, idOf(flow, monitor));
    MonitorHistory history = MonitorHistory.of(flow, monitor, catalog);
    boolean waits = history.lacksBaseline(monitor);
    return new MonitorStatus(
        monitor.name(),
        monitor.type().word(),
        breach != null ? MonitorStatus.BREACHED : waits ? MonitorStatus.WAITING : MonitorStatus.OK,
        breach == null ? null : MonitorHistory.time(breach.getSince()),
        breach != null ? breach.getDetail() : waits ? "no baseline yet" : null,
        catalog.startingWith(EntryKind.NOTICE, flow.name() + "/").stream()
            .filter(notice -> notice.getBreach().getMonitor().equals(monitor.name()))
            .map(StoredNotice::getFault)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null),
        history.report());
  }
}
