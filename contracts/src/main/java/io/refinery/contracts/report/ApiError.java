package io.refinery.contracts.report;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Why a request was not carried out.")
public record ApiError(
    @Schema(description = "Where, what, and what to do.") String message,
    @Schema(description = "The places in a flow's text that are at fault.")
        List<Finding> problems) {}
