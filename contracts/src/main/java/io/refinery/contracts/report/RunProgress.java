package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "How far a run has come.")
public record RunProgress(
    @Schema(description = "What it is doing, in words.") String stage,
    @Schema(description = "The source records that it has taken in.") long rows,
    @Schema(description = "The share of the stage that is done, if known.", nullable = true)
        @Nullable Double fraction) {}
