package io.refinery.stream.version;

import io.refinery.contracts.stored.StoredStepState;
import java.util.List;

/**
 * What follows for the keyed steps of a version that release 0.1 accepted, and settled no states
 * for. That cannot be stored in the version, as it takes a plan, and the text may no longer
 * compile. The next version settles it for good.
 */
final class LineageMigration {
  private LineageMigration() {}

  /** Each state was filed under its step's meaning, with its figures in the step's order. */
  static StoredStepState stateOf(KeyedStep step) {
    return new StoredStepState(step.stateId(), step.stateId(), step.action().figures(), false);
  }

  /** Keys were not composed. */
  static boolean hasKeysAsSpelt(List<StoredStepState> settled) {
    return settled.isEmpty();
  }
}
