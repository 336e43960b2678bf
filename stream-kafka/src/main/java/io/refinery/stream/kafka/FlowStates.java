package io.refinery.stream.kafka;

import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.stored.stream.StoredInstanceStatus;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes one state for a flow from what its instances say, in the same way on each. */
final class FlowStates {
  static final String STARTING = "the flow is starting";
  static final String BROKER_AWAY = "the broker does not answer";

  private FlowStates() {}

  /**
   * @param absence why this instance cannot tell, if so
   * @param stall which partitions have work and commit nothing, if any
   */
  static StreamReport report(
      Deployment deployment,
      @Nullable String absence,
      Collection<StoredInstanceStatus> instances,
      FlowProgress.Snapshot progress,
      @Nullable String stall) {
    Optional<StoredInstanceStatus> heldUp =
        instances.stream().filter(each -> each.getReason() != null).findFirst();
    Optional<String> failure = progress.positions().failure();
    FlowState state = FlowState.WAITING;
    String reason;
    if (deployment.paused()) {
      state = FlowState.PAUSED;
      reason = null;
    } else if (absence != null) {
      reason = absence;
    } else if (heldUp.isPresent()) {
      state = heldUp.get().getForGood() ? FlowState.FAILED : state;
      reason = heldUp.get().getReason();
    } else if (deployment.ending()) {
      reason = "it is being deleted, and first writes what it holds";
    } else if (failure.isPresent()) {
      state = FlowState.FAILED;
      reason = failure.get();
    } else if (stall != null) {
      reason =
          stall
              + "; "
              + first(instances, StoredInstanceStatus::getHindrance)
                  .orElse("see the log of the instance that has the work");
    } else {
      state = FlowState.RUNNING;
      reason = first(instances, StoredInstanceStatus::getLoss).orElse(null);
    }
    return new StreamReport(
        state,
        reason,
        progress.lag(),
        progress.counts(),
        progress.positions().windows(),
        List.of(),
        List.of(),
        List.of());
  }

  static Optional<String> first(
      Collection<StoredInstanceStatus> instances,
      Function<StoredInstanceStatus, @Nullable String> part) {
    return instances.stream().map(part).filter(Objects::nonNull).findFirst();
  }
}
