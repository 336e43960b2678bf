package io.refinery.stream.kafka;

import io.refinery.contracts.stored.stream.StoredStart;
import io.refinery.stream.kafka.ledger.FlowLedger;
import io.refinery.stream.kafka.topic.FlowTopics;
import org.jspecify.annotations.Nullable;

/** Control says what should run; this runs the instance's share of it, and answers for all. */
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

  /** The flow's state and committed counts, or null if it is not deployed. It asks Kafka. */
  @Nullable StreamReport report(String name);

  /** The same as it was last published, about a second ago at most. It asks nobody. */
  default @Nullable StreamReport lastReport(String name) {
    return report(name);
  }

  /** Brings the last reports that this instance publishes up to date, in one look for all. */
  default void refreshReports() {}

  /** What may still use an older version of the flow than this, in words, or null if nothing. */
  @Nullable String behind(String name, int version);

  /** What deleting the flow now would leave undone. It asks Kafka. */
  default UnfinishedWork remains(String name) {
    return UnfinishedWork.NONE;
  }

  /** Where the flow began in a topic, or null if it has not. It asks Kafka. */
  default @Nullable StoredStart startOf(FlowTopics flow, String topic) {
    return null;
  }

  /** Opens the flow's ledger, for the caller to close. Null if it is not deployed. */
  @Nullable FlowLedger ledger(String name);

  @Override
  void close();
}
