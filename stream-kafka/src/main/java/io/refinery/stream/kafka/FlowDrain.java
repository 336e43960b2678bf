package io.refinery.stream.kafka;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.report.Counts;
import io.refinery.stream.ledger.Positions;
import io.refinery.stream.state.StateMigration;
import io.refinery.stream.version.FlowVersion;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sees a flow that is being deleted to its end. Its tasks stop reading; once all that they read has
 * reached its targets or its windows, they write those. Every instance judges by the ledger, and so
 * alike.
 */
final class FlowDrain {
  /** Long enough for the other instances to have heard, and committed what they had fetched. */
  private static final long STILL_MILLIS = 1_000;

  private long read = -1;
  private long since;
  private volatile boolean drained;

  /** Whether every record that the flow will ever read has come to its end. */
  boolean isDrained() {
    return drained;
  }

  synchronized void look(Deployment deployment, Positions positions, long now) {
    Counts counts = positions.counts();
    if (!deployment.ending()
        || counts.in() != read
        || counts.pending() > 0
        || positions.hasChangesToWrite()) {
      read = deployment.ending() ? counts.in() : -1;
      since = now;
    }
    drained = now - since >= STILL_MILLIS;
  }

  /** The obstacle is why the flow cannot run, if it cannot. */
  UnfinishedWork remains(Deployment deployment, Positions positions, @Nullable String obstacle) {
    Counts counts = positions.counts();
    boolean windowed =
        deployment.versions().stream()
            .map(FlowVersion::flow)
            .flatMap(flow -> Stream.concat(flow.steps().stream(), flow.blocks().stream()))
            .anyMatch(FlowDrain::holdsRows);
    boolean open =
        positions.all().stream().anyMatch(position -> StateMigration.holdsRows(position, windowed));
    boolean mayRead = obstacle == null && !deployment.paused() && !(deployment.ending() && drained);
    boolean rowsAway = VersionLoader.ofRowsAway(positions).findAny().isPresent();
    boolean mayOpen = windowed && (mayRead || (obstacle == null && rowsAway));
    boolean readsChanges =
        deployment.versions().stream()
            .flatMap(version -> version.sources().stream())
            .anyMatch(source -> source.definition().readsChanges());
    return new UnfinishedWork(
        counts.rejected() + positions.windows().rejected(),
        positions.timesOut() > 0 || positions.hasChangesToWrite(),
        open || mayOpen,
        positions.hasChangesToWrite() || (readsChanges && mayRead),
        obstacle);
  }

  /** Windows do, and so do a join of two inputs and running figures over a span of time. */
  private static boolean holdsRows(Node node) {
    if (node instanceof Node.Mapping keys) {
      boolean goesByTime =
          keys.get("time") != null && (keys.get("with") != null || keys.get("values") != null);
      return goesByTime
          || keys.get("window") != null
          || keys.entries().stream().anyMatch(entry -> holdsRows(entry.value()));
    }
    return node instanceof Node.Sequence list
        && list.items().stream().anyMatch(FlowDrain::holdsRows);
  }
}
