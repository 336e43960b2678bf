package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "An accepted version of a flow.")
public record VersionReport(
    @Schema(description = "Its number, from 1.") int version,
    @Schema(description = "When it was accepted.", format = "date-time") String accepted,
    @Schema(description = "Who published it.") String author,
    @Schema(description = "The version whose text a rollback brought back.", nullable = true)
        @Nullable Integer restores,
    @Schema(description = "The YAML or JSON, as it was published.") String text) {}
