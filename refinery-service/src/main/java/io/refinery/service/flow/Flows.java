package io.refinery.service.flow;

import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.FlowStatus;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.VersionReport;
import io.refinery.contracts.report.WindowCounts;
import io.refinery.contracts.stored.PauseFlow;
import io.refinery.contracts.stored.RenameFlow;
import io.refinery.contracts.stored.RollBackFlow;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.ControllerClient;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.monitor.Breaches;
import io.refinery.service.project.ProjectRules;
import io.refinery.service.usage.ProjectBlocks;
import io.refinery.stream.kafka.StreamReport;
import io.refinery.stream.version.StateResets;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What users may ask about flows, of any instance. A request that is not met is {@link
 * DeclinedException}.
 */
@Singleton
public final class Flows {
  private final CatalogFollower follower;
  private final ControllerClient requests;
  private final FlowReports reports;
  private final Breaches breaches;

  public Flows(
      CatalogFollower follower, ControllerClient requests, FlowReports reports, Breaches breaches) {
    this.breaches = breaches;
    this.follower = follower;
    this.requests = requests;
    this.reports = reports;
  }

  public Verdict publish(String name, byte[] text) {
    return publish(name, text, null, false);
  }

  /** Publishes, and has the source read again from a time. The same text is then a new version. */
  public Verdict publish(String name, byte[] text, Reprocessing again) {
    return publish(name, text, again, false);
  }

  /** Force consents to writing records that a target has from another flow. */
  public Verdict publish(String name, byte[] text, @Nullable Reprocessing again, boolean force) {
    DeclinedException.unlessValid(name);
    if (again != null) {
      again.since(name, Instant.now().toEpochMilli());
    }
    return rolledOut(
        requests.publish(name, text, new PublishOptions(again, force, false).headers()));
  }

  private Verdict rolledOut(Verdict verdict) {
    return Rollout.await(reports.streams(), DeclinedException.unlessMet(verdict));
  }

  /** The steps whose state this text would reset. One that will be refused resets none. */
  public List<Finding> resets(String name, byte[] bytes) {
    Catalog catalog = follower.fresh();
    StoredFlow flow = catalog.find(EntryKind.FLOW, name);
    if (flow == null) {
      return List.of();
    }
    try {
      String text = Documents.decode(bytes);
      Flow next = Flow.parse(text);
      return resets(
          catalog.version(name, flow.getVersion()),
          ProjectBlocks.current(next, next.project(), catalog),
          text);
    } catch (Refusal unfit) {
      return List.of();
    }
  }

  static List<Finding> resets(@Nullable StoredVersion live, Flow next, String text) {
    return compare(live, text, before -> StateResets.between(before, next));
  }

  static List<Finding> additions(@Nullable StoredVersion live, Flow next, String text) {
    return compare(live, text, before -> StateResets.additions(before, next));
  }

  private static List<Finding> compare(
      @Nullable StoredVersion live, String text, Function<Flow, List<Problem>> withNext) {
    try {
      return live == null
          ? List.of()
          : Finding.in(text, withNext.apply(ProjectBlocks.frozen(live)));
    } catch (Refusal cannotRun) {
      // A version that this release cannot run must not stand in the way of the edit that mends it.
      return List.of();
    }
  }

  public Verdict delete(String name) {
    return delete(name, false);
  }

  /** Returns once the flow is gone. Force lets its open rejects go with it. */
  public Verdict delete(String name, boolean force) {
    DeclinedException.unlessValid(name);
    Verdict verdict =
        DeclinedException.unlessMet(
            requests.publish(name, null, new PublishOptions(null, force, false).headers()));
    return FlowDeleter.await(verdict, follower);
  }

  public Verdict rename(String name, String to) {
    DeclinedException.unlessValid(name);
    DeclinedException.unlessValid(to);
    return DeclinedException.unlessMet(requests.command(name, new RenameFlow(to)));
  }

  public Verdict rollBack(String name, @Nullable Integer version) {
    DeclinedException.unlessValid(name);
    return rolledOut(requests.command(name, new RollBackFlow(version)));
  }

  public Verdict setPaused(String name, boolean paused) {
    DeclinedException.unlessValid(name);
    return DeclinedException.unlessMet(requests.command(name, new PauseFlow(paused)));
  }

  public List<FlowStatus> statuses() {
    Catalog catalog = follower.fresh();
    return statusesIn(catalog, flow -> true);
  }

  /** A project's, with those of which no text was accepted. */
  public List<FlowStatus> statuses(String project) {
    Catalog catalog = follower.fresh();
    ProjectRules.require(catalog, project);
    List<String> projects = ProjectRules.names(catalog);
    // A project is made only for a text that is accepted, and a refused one must show somewhere.
    Function<StoredFlow, String> home =
        flow -> projects.contains(flow.getProject()) ? flow.getProject() : Flow.DEFAULT_PROJECT;
    return statusesIn(catalog, flow -> home.apply(flow).equals(project));
  }

  private List<FlowStatus> statusesIn(Catalog catalog, Predicate<StoredFlow> wanted) {
    reports.streams().refreshReports();
    return catalog.all(EntryKind.FLOW).stream()
        .filter(wanted)
        .map(flow -> statusIn(catalog, flow, reports.lastOf(flow, catalog)))
        .toList();
  }

  public FlowStatus status(String name) {
    Catalog catalog = follower.fresh();
    StoredFlow flow = require(catalog, name);
    return statusIn(catalog, flow, reports.of(flow, catalog));
  }

  private FlowStatus statusIn(Catalog catalog, StoredFlow flow, @Nullable StreamReport report) {
    return statusOf(flow, report).with(breaches.statusOf(flow.getName(), catalog));
  }

  /** Joins what was decided about a flow with what its stream says, if that has started. */
  static FlowStatus statusOf(StoredFlow flow, @Nullable StreamReport report) {
    if (flow.getVersion() == 0) {
      return new FlowStatus(
          flow.getName(),
          FlowState.FAILED,
          null,
          flow.getRefusal(),
          0,
          Counts.NONE,
          WindowCounts.NONE,
          List.of(),
          List.of());
    }
    StreamReport stream =
        report == null ? new StreamReport(FlowState.WAITING, null, 0, Counts.NONE) : report;
    FlowState state = stream.state();
    if (flow.getPaused()) {
      state = FlowState.PAUSED;
    } else if (flow.getMisfit() != null || state == FlowState.PAUSED) {
      state = FlowState.WAITING;
    }
    String error =
        Stream.of(flow.getMisfit() == null ? stream.reason() : flow.getMisfit(), flow.getRefusal())
            .filter(Objects::nonNull)
            .collect(Collectors.joining("\n"));
    return new FlowStatus(
        flow.getName(),
        state,
        flow.getVersion(),
        error.isEmpty() ? null : error,
        stream.lag(),
        stream.counts(),
        stream.windows(),
        stream.sinks(),
        List.of(),
        stream.sources(),
        stream.edges());
  }

  public List<VersionReport> history(String name) {
    Catalog catalog = follower.fresh();
    return catalog.versions(require(catalog, name).getName()).stream().map(Flows::report).toList();
  }

  private static VersionReport report(StoredVersion version) {
    Instant accepted = Instant.ofEpochSecond(version.getAcceptedAt() / 1_000);
    return new VersionReport(
        version.getNumber(),
        accepted.toString(),
        version.getAuthor(),
        version.getRestores(),
        version.getText());
  }

  /** The version that a flow runs, or is to run. */
  public static StoredVersion requireLatest(Catalog catalog, String name) {
    StoredVersion latest = catalog.version(name, require(catalog, name).getVersion());
    if (latest == null) {
      throw DeclinedException.refused(
          name, "no version of " + name + " was accepted; see why with: refinery status " + name);
    }
    return latest;
  }

  public static StoredFlow require(Catalog catalog, String name) {
    StoredFlow flow = catalog.find(EntryKind.FLOW, name);
    if (flow == null) {
      throw DeclinedException.unknown(
          "flow", name, catalog.all(EntryKind.FLOW).stream().map(StoredFlow::getName).toList());
    }
    return flow;
  }
}
