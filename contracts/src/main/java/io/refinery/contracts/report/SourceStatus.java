package io.refinery.contracts.report;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "One of a flow's sources. The counts of all add up to the flow's.")
public record SourceStatus(
    String name,
    @Schema(description = "The topics that it names, or else its pattern.") List<String> topics,
    @Schema(description = "Whether an edit has taken it out of the flow.") boolean removed,
    @Schema(description = "The committed records that it has yet to read.") long lag,
    Counts counts) {}
