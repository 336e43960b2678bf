package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "Whether one of a flow's monitors is breached.")
public record MonitorStatus(
    String id,
    String type,
    @Schema(enumeration = {"ok", "breached"}) String state,
    @Schema(description = "When the breach began.", nullable = true) @Nullable String since,
    @Schema(description = "What was measured when it began.", nullable = true)
        @Nullable String detail,
    @Schema(description = "Why a message has not reached the webhook yet.", nullable = true)
        @Nullable String undelivered) {

  public static final String OK = "ok";
  public static final String BREACHED = "breached";
}
