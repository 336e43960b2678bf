package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "What became of source records. The first is the sum of the others.")
public record Counts(
    @Schema(description = "Read from the source.") long in,
    @Schema(description = "Reached a target.") long out,
    @Schema(description = "Left out on purpose.") long filtered,
    @Schema(description = "Rejected, in whole or in part.") long rejected,
    @Schema(description = "Still on their way.") long pending) {
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0);
}
