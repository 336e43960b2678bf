package io.refinery.stream.kafka;

import io.refinery.stream.kafka.ledger.FlowLedger;
import org.jspecify.annotations.Nullable;

/** The flows that run in this process. Control says what should run; this makes it so. */
public interface FlowStreams extends AutoCloseable {
  /**
   * Starts, edits, renames, pauses or resumes a flow. It returns at once and may be repeated; each
   * call gives a failed flow another try.
   */
  void deploy(Deployment deployment);

  /**
   * Stops a deleted flow and removes its state, in the background. Its targets and its rejects
   * topic stay.
   *
   * @param name the one that its own topics bear
   */
  void retire(String name, String incarnation);

  /** Says that a dataset was loaded, replaced or deleted. It returns at once. */
  void datasetChanged(String name);

  /** The flow's state and committed counts, or null if it is not deployed. */
  @Nullable StreamReport report(String name);

  /** What may still use an older version of the flow than this, in words, or null if nothing. */
  @Nullable String behind(String name, int version);

  /** What deleting the flow now would leave undone. It asks Kafka. */
  default UnfinishedWork remains(String name) {
    return UnfinishedWork.NONE;
  }

  /** Opens the flow's ledger, for the caller to close. Null if it is not deployed. */
  @Nullable FlowLedger ledger(String name);

  @Override
  void close();
}
