package io.refinery.runner.spill;

import java.nio.file.Path;

/**
 * What a run may use for the rows that it has to hold.
 *
 * @param memoryBytes the budget that all its steps share
 * @param folder where the rest goes
 */
public record SpillSpace(long memoryBytes, Path folder) {
  static final String FOLDER_VARIABLE = "REFINERY_SPILL_DIR";

  /** A quarter of the heap, which leaves room for datasets, buffers and the garbage collector. */
  public static SpillSpace ofThisProcess() {
    String named = System.getenv(FOLDER_VARIABLE);
    String folder = named == null || named.isEmpty() ? System.getProperty("java.io.tmpdir") : named;
    return new SpillSpace(Runtime.getRuntime().maxMemory() / 4, Path.of(folder));
  }
}
