package io.refinery.contracts.report;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What a flow is doing, and its committed counts.")
public record FlowStatus(
    @Schema(description = "The flow's name.") String name,
    FlowState state,
    @Schema(description = "The latest accepted version, if there is one.", nullable = true)
        @Nullable Integer version,
    @Schema(
            description = "Why the last version was refused, and why the flow waits or failed.",
            nullable = true)
        @Nullable String error,
    @Schema(description = "The committed source records that it has yet to read.") long lag,
    Counts counts,
    WindowCounts windows,
    @Schema(description = "The sinks of its table, file and connector targets.")
        List<SinkStatus> sinks,
    List<MonitorStatus> monitors) {

  public FlowStatus with(List<MonitorStatus> monitors) {
    return new FlowStatus(name, state, version, error, lag, counts, windows, sinks, monitors);
  }
}
