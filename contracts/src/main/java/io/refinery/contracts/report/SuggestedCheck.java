package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A rule that the profiled rows keep, or nearly, as a step ready to add.")
public record SuggestedCheck(
    String column,
    @Schema(enumeration = {"present", "values", "range", "length", "meaning", "unique"})
        String kind,
    @Schema(description = "The rule in words.") String title,
    @Schema(description = "The step, as one line of YAML.") String step) {}
