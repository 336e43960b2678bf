package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
    description = "Where a run of a job stands. An interrupted one was cut off with its server.",
    enumeration = {"queued", "running", "succeeded", "failed", "cancelled", "interrupted"})
public enum RunState {
  QUEUED,
  RUNNING,
  SUCCEEDED,
  FAILED,
  CANCELLED,
  INTERRUPTED;

  public boolean hasEnded() {
    return this != QUEUED && this != RUNNING;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
