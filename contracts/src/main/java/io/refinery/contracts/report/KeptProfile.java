package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A run of a profile job whose result is kept.")
public record KeptProfile(
    @Schema(enumeration = {"file", "table", "query", "dataset", "topic", "flow"}) String kind,
    @Schema(description = "The name of what was read; a query goes by its connection's.")
        String input,
    String job,
    int run,
    ProfileLevel level,
    @Schema(description = "The rows that were profiled.") long rows,
    @Schema(description = "When the run ended, in ISO 8601.") String ended) {}
