package io.refinery.service.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.contracts.Topics;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.FlowStatus;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.EntryKind;
import io.refinery.stream.kafka.StreamReport;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Writes each verdict and each change of state to the status topic, as JSON. Streams are asked on
 * another thread, so that a slow one never holds up a verdict.
 */
@Singleton
public final class StatusTopic {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final TopicPartition TOPIC = new TopicPartition(Topics.FLOW_STATUS, 0);
  private static final int FORMAT = 1;
  private static final int LONGEST_ERROR = 100_000;

  /** A record's value. It has a verdict if it answers a request, and a state if the flow exists. */
  record Entry(
      int format,
      String name,
      @Nullable FlowState state,
      @Nullable Integer version,
      @Nullable String error,
      Verdict.@Nullable Outcome verdict,
      @Nullable String message,
      List<Finding> problems,
      List<Finding> notes) {}

  private final FlowReports flows;
  private final Map<String, FlowStatus> announced = new HashMap<>();
  private volatile Map<String, StreamReport> byIncarnation = Map.of();

  public StatusTopic(FlowReports flows) {
    this.flows = flows;
  }

  /** Asks each flow's stream how it is. */
  public void observe(Catalog catalog) {
    Map<String, StreamReport> reports = new HashMap<>();
    for (StoredFlow flow : catalog.all(EntryKind.FLOW)) {
      StreamReport report = flows.lastOf(flow, catalog);
      if (report != null) {
        // Counts change all the time, and are no news.
        reports.put(
            flow.getIncarnation(),
            new StreamReport(report.state(), report.reason(), 0, Counts.NONE));
      }
    }
    byIncarnation = reports;
  }

  /** What was announced before a controller took over may never have been committed. */
  public void forgetAnnounced() {
    announced.clear();
  }

  public void announce(Verdict verdict, CatalogChanges changes) {
    StoredFlow flow = changes.catalog().find(EntryKind.FLOW, verdict.name());
    write(verdict.name(), flow == null ? null : statusOf(flow), verdict, changes);
  }

  public void announceStates(CatalogChanges changes) {
    Catalog catalog = changes.catalog();
    for (StoredFlow flow : catalog.all(EntryKind.FLOW)) {
      FlowStatus status = statusOf(flow);
      boolean observed = flow.getVersion() > 0 && byIncarnation.containsKey(flow.getIncarnation());
      if (observed && !status.equals(announced.get(flow.getName()))) {
        write(flow.getName(), status, null, changes);
      }
    }
    announced.keySet().removeIf(name -> catalog.find(EntryKind.FLOW, name) == null);
  }

  private FlowStatus statusOf(StoredFlow flow) {
    return Flows.statusOf(flow, byIncarnation.get(flow.getIncarnation()));
  }

  private void write(
      String name, @Nullable FlowStatus status, @Nullable Verdict verdict, CatalogChanges changes) {
    String error = status == null ? null : status.error();
    if (status != null) {
      announced.put(name, status);
    } else if (verdict != null
        && verdict.outcome() != Verdict.Outcome.DELETED
        && verdict.outcome() != Verdict.Outcome.RENAMED) {
      error = verdict.message();
    }
    Entry entry =
        new Entry(
            FORMAT,
            name,
            status == null ? null : status.state(),
            status == null ? null : status.version(),
            error == null ? null : error.substring(0, Math.min(error.length(), LONGEST_ERROR)),
            verdict == null ? null : verdict.outcome(),
            verdict == null ? null : verdict.message(),
            verdict == null ? List.of() : verdict.problems(),
            verdict == null ? List.of() : verdict.notes());
    changes.send(TOPIC, name, JSON.valueToTree(entry).toString().getBytes(UTF_8));
  }
}
