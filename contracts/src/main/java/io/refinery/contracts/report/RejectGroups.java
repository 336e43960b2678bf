package io.refinery.contracts.report;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A flow's open rejects, counted by step, column, reason and value.")
public record RejectGroups(
    @Schema(description = "How many there are in all.") long records,
    @Schema(description = "The largest first.") List<RejectGroup> groups,
    @Schema(description = "Those in no group, as there were too many groups.") long ungrouped) {

  @Schema(description = "Rejects that are alike.")
  public record RejectGroup(
      String step,
      @Schema(nullable = true) @Nullable String column,
      String reason,
      @Schema(description = "The column's text, as the step saw it.", nullable = true)
          @Nullable String value,
      long count) {}
}
