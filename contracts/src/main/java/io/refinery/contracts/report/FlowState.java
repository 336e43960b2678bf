package io.refinery.contracts.report;

import java.util.Locale;

/** What a published flow is doing. */
public enum FlowState {
  RUNNING,
  /** For its source topic, a dataset, the broker or the registry. It goes on by itself. */
  WAITING,
  PAUSED,
  FAILED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
