package io.refinery.stream.operator;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.stream.context.Supervision;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.record.ReplayContext;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.ObservationStore;
import io.refinery.stream.state.TaskState;
import io.refinery.stream.state.TimerQueue;
import io.refinery.stream.version.ReadyVersion;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks the version for each of a task's records and rows. */
public final class PlanRunners {
  private final Supervision supervision;
  private final TaskContext flow;
  private final ObservationStore observations;
  private @Nullable PlanRunner newest;
  private @Nullable PlanRunner older;

  public PlanRunners(TaskContext flow, TaskState state) {
    this.flow = flow;
    supervision = flow.supervision();
    observations = new ObservationStore(state);
  }

  public PlanRunner newest() {
    newest = forVersion(supervision.newest(), newest);
    return newest;
  }

  /** Throws an {@link UnavailableException} until that version is ready. */
  PlanRunner of(int version) {
    older = forVersion(supervision.version(version), older);
    return older;
  }

  /** Runs a source record, under a version no older than the one its partition has reached. */
  public PlanRunner.Run start(SourceRecord record, int reached) {
    requireDatasets(record.replayContext());
    PlanRunner runner = newest();
    if (runner.ready().number() < reached) {
      throw new UnavailableException(
          "version " + reached + " has not reached this instance yet",
          () -> supervision.newest().number() >= reached);
    }
    return runner.start(record);
  }

  /** Runs a shuffled row under the version that it started with. */
  public PlanRunner.Run resume(InFlightRow inFlight, OperatorHost host) {
    RowResult.Waiting waiting = (RowResult.Waiting) inFlight.result();
    requireDatasets(inFlight.source().replayContext());
    PlanRunner current = newest();
    if (inFlight.version() == current.ready().number()) {
      older = null;
      return current.resume(inFlight.source(), waiting, host);
    }
    PlanRunner own = of(inFlight.version());
    PlanRunner.Run run = own.resume(inFlight.source(), waiting, host);
    if (run.failure() == null || inFlight.version() > current.ready().number()) {
      return run;
    }
    // Only a newer version can mend a failure, so the record starts again under that, provided it
    // comes straight back to the same key's state. If not, the failure stands as a reject.
    if (waiting.alone()) {
      List<RowResult> again = current.start(inFlight.source()).results();
      if (again.size() == 1
          && again.get(0) instanceof RowResult.Waiting anew
          && Arrays.equals(anew.key(), waiting.key())
          && current.stepOf(anew).stateId().equals(own.stepOf(waiting).stateId())) {
        return current.resume(inFlight.source(), anew, host);
      }
    }
    return run.withFailureAsReject();
  }

  /** Fires a timer under the newest version that has its operator. */
  Emission fire(PlanRunner own, OperatorCall call, int input, TimerQueue.Entry timer) {
    call.fire(input, timer);
    // What an older version had of history that is run again would follow the whole, and replace
    // it.
    StoredReprocessing again = newest().ready().version().reprocessing();
    boolean isRunAgain = again != null && again.getVersion() > own.ready().number();
    Emission emission =
        own.follow(call, row -> !isRunAgain || row.time() < requireNonNull(again).getSince());
    // No edit could mend a failure of a version that has been replaced.
    return own.ready().number() < newest().ready().number()
        ? emission.withFailureAsReject()
        : emission;
  }

  private void requireDatasets(ReplayContext replayContext) {
    if (replayContext.isReplay() && !supervision.hasDatasets(replayContext.datasets())) {
      throw new UnavailableException(
          "a dataset that the replay needs is being indexed",
          () -> supervision.hasDatasets(replayContext.datasets()));
    }
  }

  private PlanRunner forVersion(ReadyVersion ready, @Nullable PlanRunner last) {
    @SuppressWarnings("ReferenceEquality") // Each change makes a new one, and this runs per record.
    boolean unchanged = last != null && last.ready() == ready;
    if (last != null && unchanged) {
      return last;
    }
    PlanRunner runner = new PlanRunner(ready, flow);
    observations.restore(ready);
    return runner;
  }
}
