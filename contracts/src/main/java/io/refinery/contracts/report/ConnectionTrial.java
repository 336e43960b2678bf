package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "What came of trying a connection.")
public record ConnectionTrial(
    @Schema(description = "The connection's name.") String name,
    @Schema(description = "Whether it works.") boolean works,
    @Schema(description = "What worked, or why it did not.") String message) {}
