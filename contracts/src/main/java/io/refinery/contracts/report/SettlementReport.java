package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "What became of the open rejects that were replayed or discarded.")
public record SettlementReport(
    @Schema(description = "How many were chosen. It is the sum of the others.") long records,
    @Schema(description = "Reached a target.") long out,
    @Schema(description = "Left out by a step.") long filtered,
    @Schema(description = "Left out, as a newer record of the same key stands.") long superseded,
    @Schema(description = "Given up.") long discarded,
    @Schema(description = "Failed again, and still open.") long rejected,
    @Schema(description = "No longer open, or just dealt with by someone else.") long skipped) {}
