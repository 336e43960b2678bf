package io.refinery.service.trace;

import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.engine.plan.Reject;
import io.refinery.service.trace.Walk.Ending;
import io.refinery.service.trace.Walk.Result;
import io.refinery.stream.record.SourceRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Kafka shows of the last time that a flow took a record: as it was read, or in a replay.
 *
 * @param record as it was taken, which may be a correction; null if it is gone
 * @param versions those that may have taken it
 * @param rows the least and the greatest that {@code row()} can have been
 * @param reject why it was rejected that time, or null if it was not
 * @param outputs of any time
 * @param isUnwritten whether it is sure that no target got anything of it
 */
record Evidence(
    @Nullable SourceRecord record,
    List<Integer> versions,
    Period period,
    List<Long> rows,
    @Nullable StoredReason reject,
    boolean isDiscarded,
    boolean isReplay,
    List<WrittenRecord> outputs,
    boolean isUnwritten,
    List<String> notes) {

  /** The outputs that this time may have made. */
  List<WrittenRecord> ownOutputs() {
    return outputs.stream().filter(output -> versions.contains(output.version())).toList();
  }

  /** Whether the record was counted as written, whichever of its times wrote it. */
  boolean isWritten() {
    return !ownOutputs().isEmpty()
        || (isReplay && outputs.stream().anyMatch(each -> each.version() <= period.lastVersion()));
  }

  /** Whether the record can have ended like this. */
  boolean allows(Ending ending, boolean isHeld) {
    if (ending.result() == Result.UNKNOWN) {
      return true;
    } else if (reject != null) {
      // Encoding, a sink and the time of a window reject rows that the steps alone let through.
      return ending.result() == Result.REJECTED
          ? reject.getStep().equals(ending.step())
          : ending.result() == Result.OUT && (reject.getStep().equals(Reject.TARGET) || isHeld);
    }
    return switch (ending.result()) {
      case OUT -> isReplay || period.mayHaveWritten();
      case FILTERED ->
          ownOutputs().isEmpty()
              && (isReplay || (period.mayHaveFiltered() && mayHaveFilteredAt(ending.step())));
      default -> false;
    };
  }

  /** How many outputs a way lacks, and how many of its rows are filtered where none was. */
  int unexplainedBy(Walk walk) {
    Map<String, Integer> lacking = new HashMap<>();
    for (WrittenRecord output : ownOutputs()) {
      if (output.record().value() != null) {
        lacking.merge(output.record().topic(), 1, Integer::sum);
      }
    }
    walk.rows().forEach((topic, rows) -> lacking.merge(topic, -rows.size(), Integer::sum));
    long uncounted =
        walk.steps().stream()
            .filter(step -> step.outcome().equals("filtered") && !mayHaveFilteredAt(step.id()))
            .count();
    return (int) uncounted + lacking.values().stream().mapToInt(count -> Math.max(0, count)).sum();
  }

  /** Neither a replay nor a target counts what it filters by step. */
  private boolean mayHaveFilteredAt(@Nullable String step) {
    return isReplay || step == null || step.equals(Reject.TARGET) || period.mayHaveFilteredAt(step);
  }
}
