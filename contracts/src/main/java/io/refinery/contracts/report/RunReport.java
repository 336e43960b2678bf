package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "One run of a job. Times are in ISO 8601, in UTC.")
public record RunReport(
    @Schema(description = "The job's name.") String job,
    @Schema(description = "Counts the job's runs from 1.") int number,
    RunState state,
    @Schema(description = "The version of the job, once the run has started.", nullable = true)
        @Nullable Integer version,
    @Schema(description = "The scheduled time that it is for, if any.", nullable = true)
        @Nullable String due,
    String queued,
    @Schema(nullable = true) @Nullable String started,
    @Schema(nullable = true) @Nullable String ended,
    @Schema(description = "Set while it runs.", nullable = true) @Nullable RunProgress progress,
    @Schema(description = "Set if it succeeded.", nullable = true) @Nullable Counts counts,
    @Schema(description = "Why it failed or was interrupted.", nullable = true)
        @Nullable String error) {}
