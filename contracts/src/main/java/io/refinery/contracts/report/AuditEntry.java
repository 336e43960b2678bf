package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "Something that was done, or tried.")
public record AuditEntry(
    @Schema(description = "When it was decided.", format = "date-time") String time,
    @Schema(description = "Who asked for it.") String author,
    @Schema(description = "What was asked for, such as: publish flow.") String action,
    @Schema(description = "The project, unless it concerns none.", nullable = true)
        @Nullable String project,
    @Schema(description = "The thing that it was done to.") String name,
    @Schema(description = "The version that stood afterwards.", nullable = true)
        @Nullable Integer version,
    @Schema(description = "A verdict's outcome, or done, or denied.") String outcome) {}
