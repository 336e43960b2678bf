package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "Steps that make one record's correction in all records like it.")
public record MendReport(
    @Schema(description = "The steps, each as a line of YAML, to stand first in the flow.")
        List<String> steps,
    @Schema(
            description = "The source that they follow, where they cannot just stand first.",
            required = false)
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable String source,
    @Schema(
            description =
                "With a source: all of the flow's steps and targets with them in place, as JSON.",
            required = false)
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable String rewired,
    @Schema(description = "The live version, which they were tried with.") int version,
    @Schema(description = "The step that rejected the record.") String step,
    @Schema(description = "That step's open rejects.") long open,
    @Schema(description = "Those of them that would no longer be rejected.") long mends,
    @Schema(description = "What becomes of some of their values.") List<MendedValue> examples) {

  @Schema(description = "A value that the steps change. ")
  public record MendedValue(
      String column,
      @Schema(nullable = true) @Nullable String before,
      @Schema(nullable = true) @Nullable String after) {}
}
