package io.refinery.stream.context;

import io.refinery.contracts.UnavailableException;
import io.refinery.stream.version.ReadyVersion;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a flow's tasks ask of, and tell, the thread that looks after the flow. Nothing waits. */
public interface Supervision {
  /** The version for the next source record. */
  ReadyVersion newest();

  /**
   * The version that a shuffled row started under. Throws an {@link UnavailableException} until it
   * is ready.
   */
  ReadyVersion version(int number);

  /** Whether the newest version has these datasets in these versions, or later ones. */
  boolean hasDatasets(Map<String, Integer> versions);

  /**
   * Whether the newest version has every row that its datasets' topics had before this source
   * record. It may ask the broker, once for all that the source holds at that moment.
   */
  default boolean hasRowsFor(SourceTopic source, int partition, long offset) {
    return true;
  }

  /** Whether the flow is being deleted, and so reads no more. */
  default boolean isEnding() {
    return false;
  }

  /** Whether it has nothing left to do but write its open windows. */
  default boolean isDrained() {
    return false;
  }

  /** What is to be run again. It is known before the version that asks for it is the newest. */
  @Nullable ReprocessingRange history();

  /** A number that changes each time that held records are worth another try. */
  long attempt();

  /** A record cannot go on: because of this outage, or else because a step has failed the flow. */
  void blocked(long attempt, @Nullable UnavailableException outage);

  /** A time by the clock such that all that was in the source then has come to its end. */
  long caughtUpTo();

  /** The same for one partition, which may be read to its end while others have a backlog. */
  default long caughtUpTo(String topic, int partition) {
    return caughtUpTo();
  }

  /** A transaction ends source records, the earliest of which has this timestamp. */
  void committing(long oldestTimestamp);
}
