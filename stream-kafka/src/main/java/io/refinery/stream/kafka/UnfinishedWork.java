package io.refinery.stream.kafka;

import org.jspecify.annotations.Nullable;

/**
 * What deleting a flow would leave undone.
 *
 * @param hasWritten whether any record has reached its targets or its windows
 * @param hasWindows whether it has open windows, or could open one at any moment
 * @param hasChanges whether change events that it has taken have yet to reach its targets, or could
 *     at any moment
 * @param obstacle why it cannot write them, if waiting will not help
 */
public record UnfinishedWork(
    long openRejects,
    boolean hasWritten,
    boolean hasWindows,
    boolean hasChanges,
    @Nullable String obstacle) {
  public static final UnfinishedWork NONE = new UnfinishedWork(0, false, false, false, null);

  /** Whether the flow has to stop reading, and write what it holds, before it can go. */
  public boolean needsDraining() {
    return hasWindows || hasChanges;
  }

  /** What that is, in words. */
  public String held() {
    return hasWindows ? "open windows" : "last changes";
  }
}
