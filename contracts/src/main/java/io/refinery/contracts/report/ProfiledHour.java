package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "An hour of a topic's records, by their timestamps.")
public record ProfiledHour(
    @Schema(description = "Its start.") String hour,
    @Schema(description = "The version of the flow that wrote them.", nullable = true)
        @Nullable Integer version,
    long rows,
    @Schema(description = "What its statistics take in the store.") long bytes) {}
