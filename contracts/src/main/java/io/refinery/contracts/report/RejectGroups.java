package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A flow's open rejects, counted by step, column, reason and value.")
public record RejectGroups(
    @Schema(description = "How many there are in all.") long records,
    @Schema(description = "The largest first.") List<RejectGroup> groups,
    @Schema(description = "Those in no group, as there were too many groups.") long ungrouped,
    @Schema(description = "Names this moment, to leave out the rejects that come or change later.")
        @JsonProperty("as_of")
        String asOf) {

  @Schema(description = "Rejects that are alike.")
  public record RejectGroup(
      @Schema(description = "Chooses this group, and no other.") String id,
      @Schema(description = "Where the flow names its sources.", required = false)
          @JsonInclude(JsonInclude.Include.NON_NULL)
          @Nullable String source,
      String step,
      @Schema(nullable = true) @Nullable String column,
      String reason,
      @Schema(description = "The column's text, as the step saw it.", nullable = true)
          @Nullable String value,
      long count) {}
}
