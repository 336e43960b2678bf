package io.refinery.service.project;

import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** A flow that is being edited, with all that the studio keeps beside it. */
@Schema(description = "A flow that is being edited. Without a target, it is an analysis.")
public record Draft(
    String name,
    @Schema(description = "Goes up by one with every save.") int revision,
    @Schema(description = "When it was last saved.") String saved,
    @Schema(description = "The flow's YAML, which need not be valid.") String flow,
    @Schema(description = "The choice of sample, saved charts and places on the canvas.")
        Map<String, Object> extras) {}
