package io.refinery.contracts.report;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "Whether one of a flow's monitors is breached.")
public record MonitorStatus(
    String id,
    String type,
    @Schema(
            description = "It is waiting while it has no baseline to compare with.",
            enumeration = {"ok", "breached", "waiting"})
        String state,
    @Schema(description = "When the breach began.", nullable = true) @Nullable String since,
    @Schema(description = "What was measured when it began, or what it waits for.", nullable = true)
        @Nullable String detail,
    @Schema(description = "Why a message has not reached the webhook yet.", nullable = true)
        @Nullable String undelivered,
    @Schema(description = "Its last breaches that have ended, newest first.")
        List<PastBreach> history) {

  @Schema(description = "A breach that has ended.")
  public record PastBreach(
      String since,
      String ended,
      @Schema(description = "What was measured when it began.") String detail,
      @Schema(description = "What was measured when it ended.") String recovery) {}

  public static final String OK = "ok";
  public static final String BREACHED = "breached";
  public static final String WAITING = "waiting";
}
