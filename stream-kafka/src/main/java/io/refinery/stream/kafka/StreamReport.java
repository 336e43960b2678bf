package io.refinery.stream.kafka;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.EdgeStatus;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.SinkStatus;
import io.refinery.contracts.report.SourceStatus;
import io.refinery.contracts.report.WindowCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a flow is doing.
 *
 * @param reason why it waits or has failed
 * @param lag the committed source records that it has yet to read
 */
public record StreamReport(
    FlowState state,
    @Nullable String reason,
    long lag,
    Counts counts,
    WindowCounts windows,
    List<SinkStatus> sinks,
    List<SourceStatus> sources,
    List<EdgeStatus> edges) {
  public StreamReport(
      FlowState state,
      @Nullable String reason,
      long lag,
      Counts counts,
      WindowCounts windows,
      List<SinkStatus> sinks) {
    this(state, reason, lag, counts, windows, sinks, List.of(), List.of());
  }

  public StreamReport(FlowState state, @Nullable String reason, long lag, Counts counts) {
    this(state, reason, lag, counts, WindowCounts.NONE, List.of());
  }

  public StreamReport with(FlowState overall, @Nullable String why, List<SinkStatus> itsSinks) {
    return new StreamReport(overall, why, lag, counts, windows, itsSinks, sources, edges);
  }

  /** The figures of one source, in place of the flow's. */
  public StreamReport ofSource(String name) {
    return sources.stream()
        .filter(source -> source.name().equals(name))
        .findFirst()
        .map(source -> new StreamReport(state, reason, source.lag(), source.counts()))
        .orElse(this);
  }
}
