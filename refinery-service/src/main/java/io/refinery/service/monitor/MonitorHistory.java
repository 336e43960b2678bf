package io.refinery.service.monitor;

import io.refinery.contracts.flow.Monitor;
import io.refinery.contracts.report.MonitorStatus;
import io.refinery.contracts.stored.StoredBreach;
import io.refinery.contracts.stored.StoredMonitor;
import io.refinery.contracts.stored.StoredPastBreach;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.profile.PublishedFlow;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A monitor's past breaches, and whether it has a baseline. Both outlast edits and renames. */
record MonitorHistory(StoredMonitor stored) {
  private static final int MOST_KEPT = 20;

  static MonitorHistory of(PublishedFlow flow, Monitor monitor, Catalog catalog) {
    StoredMonitor stored =
        catalog.find(EntryKind.MONITOR, idOf(flow.incarnation(), monitor.name()));
    return new MonitorHistory(
        stored == null
            ? new StoredMonitor(flow.incarnation(), monitor.name(), false, List.of())
            : stored);
  }

  private static String idOf(String incarnation, String monitor) {
    return incarnation + "/" + monitor;
  }

  void add(StoredBreach breach, String recovery, CatalogChanges changes) {
    StoredPastBreach past =
        new StoredPastBreach(breach.getSince(), changes.now(), breach.getDetail(), recovery);
    List<StoredPastBreach> history =
        Stream.concat(Stream.of(past), stored.getHistory().stream()).limit(MOST_KEPT).toList();
    put(StoredMonitor.newBuilder(stored).setHistory(history), changes);
  }

  void noteBaseline(boolean isThere, CatalogChanges changes) {
    if (stored.getHasBaseline() != isThere) {
      put(StoredMonitor.newBuilder(stored).setHasBaseline(isThere), changes);
    }
  }

  private void put(StoredMonitor.Builder changed, CatalogChanges changes) {
    changes.put(
        EntryKind.MONITOR, idOf(stored.getIncarnation(), stored.getMonitor()), changed.build());
  }

  /** Forgets the monitors that none of these flows has. */
  static void keepOnly(Collection<PublishedFlow> flows, CatalogChanges changes) {
    Set<String> ids = new HashSet<>();
    for (PublishedFlow flow : flows) {
      flow.flow().monitors().forEach(monitor -> ids.add(idOf(flow.incarnation(), monitor.name())));
    }
    changes.catalog().all(EntryKind.MONITOR).stream()
        .map(stored -> idOf(stored.getIncarnation(), stored.getMonitor()))
        .filter(id -> !ids.contains(id))
        .forEach(id -> changes.remove(EntryKind.MONITOR, id));
  }

  boolean lacksBaseline(Monitor monitor) {
    return (monitor.type() == Monitor.Kind.DRIFT || monitor.type() == Monitor.Kind.SCHEMA_CHANGE)
        && !stored.getHasBaseline();
  }

  List<MonitorStatus.PastBreach> report() {
    return stored.getHistory().stream()
        .map(
            past ->
                new MonitorStatus.PastBreach(
                    time(past.getSince()),
                    time(past.getEndedAt()),
                    past.getDetail(),
                    past.getRecovery()))
        .toList();
  }

  static String time(long millis) {
    return Instant.ofEpochSecond(millis / 1_000).toString();
  }
}
