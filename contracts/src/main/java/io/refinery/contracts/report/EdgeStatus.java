package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "The rows that have passed from one part of a flow to the next.")
public record EdgeStatus(
    @Schema(description = "A source, a step's id or ROUTE.NAME, as an input names it.") String from,
    @Schema(description = "A step's id, or targets[N] with N from 0.") String to,
    long rows) {}
