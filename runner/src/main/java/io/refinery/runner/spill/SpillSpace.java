package io.refinery.runner.spill;

import io.refinery.connectors.file.Scratch;
import java.nio.file.Path;

/**
 * What a run may use for the rows that it has to hold.
 *
 * @param memoryBytes the budget that all its steps share
 * @param folder where the rest goes
 */
public record SpillSpace(long memoryBytes, Path folder) {

  /** A quarter of the heap, which leaves room for datasets, buffers and the garbage collector. */
  public static SpillSpace ofThisProcess() {
    return new SpillSpace(Runtime.getRuntime().maxMemory() / 4, Scratch.folder());
  }
}
