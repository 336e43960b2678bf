package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Objects;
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
    List<MonitorStatus> monitors,
    @Schema(description = "Left out for a flow of one line on one topic.", required = false)
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<SourceStatus> sources,
    @Schema(description = "Left out for a flow of one line.", required = false)
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<EdgeStatus> edges) {
  public FlowStatus {
    sources = Objects.requireNonNullElse(sources, List.of());
    edges = Objects.requireNonNullElse(edges, List.of());
  }

  /** That of a flow of one line on one topic. */
  public FlowStatus(
      String name,
      FlowState state,
      @Nullable Integer version,
      @Nullable String error,
      long lag,
      Counts counts,
      WindowCounts windows,
      List<SinkStatus> sinks,
      List<MonitorStatus> monitors) {
    this(name, state, version, error, lag, counts, windows, sinks, monitors, List.of(), List.of());
  }

  public FlowStatus with(List<MonitorStatus> monitors) {
    return new FlowStatus(
        name, state, version, error, lag, counts, windows, sinks, monitors, sources, edges);
  }
}
