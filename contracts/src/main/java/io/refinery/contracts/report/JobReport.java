package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A job, and where it stands.")
public record JobReport(
    String project,
    String name,
    @Schema(nullable = true) @Nullable String description,
    @Schema(description = "Goes up by one with every change.") int version,
    @Schema(description = "A cron expression, or one time.", nullable = true)
        @Nullable String schedule,
    @Schema(description = "The schedule's time zone.") String zone,
    @Schema(description = "When it is next due, in ISO 8601 and its zone.", nullable = true)
        @Nullable String next,
    @Schema(description = "The largest heap of a run.") String memory,
    @Schema(description = "The processors that a run takes itself to have.") int threads,
    @Schema(description = "The latest run.", nullable = true) @Nullable RunReport last,
    @Schema(description = "The job as it was saved.") String text) {}
