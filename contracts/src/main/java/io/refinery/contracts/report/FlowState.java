package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
    description = "What a published flow is doing.",
    enumeration = {"running", "waiting", "paused", "failed"})
public enum FlowState {
  RUNNING,
  /** For its source topic, a dataset, the broker or the registry. It goes on by itself. */
  WAITING,
  PAUSED,
  FAILED;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
