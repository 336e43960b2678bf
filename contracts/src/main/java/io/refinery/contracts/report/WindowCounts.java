package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "The rows of a flow's windows, which are no source records.")
public record WindowCounts(
    @Schema(description = "Made by closing or correcting a window.") long closed,
    @Schema(description = "Rejected by a later step or a target, and still open.") long rejected) {
  public static final WindowCounts NONE = new WindowCounts(0, 0);
}
