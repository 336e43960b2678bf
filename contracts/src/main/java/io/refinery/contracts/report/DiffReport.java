package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What a text would change, tried beside the live version on recent records.")
public record DiffReport(
    @Schema(description = "The records that were tried. The next five add up to it.") long records,
    long same,
    @Schema(description = "Those with other rows, keys or targets.") long changed,
    @JsonProperty("newly_rejected") long newlyRejected,
    @Schema(description = "Those that were rejected or filtered, and would be written.")
        @JsonProperty("newly_accepted")
        long newlyAccepted,
    @JsonProperty("newly_filtered") long newlyFiltered,
    @Schema(description = "Some of each kind of change, and of each column.")
        List<DiffExample> examples,
    @Schema(description = "The rows of windows that change, appear or go.")
        @JsonProperty("changed_totals")
        long changedTotals,
    @Schema(description = "In how many records or totals each column changes.")
        Map<String, Long> columns,
    @Schema(description = "The live version, or 0 for a flow that is new.") int version,
    @Schema(description = "The steps whose state the edit would reset.") List<Finding> resets,
    @Schema(description = "What else is worth knowing.") List<Finding> notes) {

  @Schema(description = "A record, or a window's row, that would end differently.")
  public record DiffExample(
      @Schema(description = "As topic/partition/offset; null for a window's row.", nullable = true)
          @Nullable String origin,
      @Schema(
              enumeration = {
                "changed",
                "newly_rejected",
                "newly_accepted",
                "newly_filtered",
                "changed_totals"
              })
          String change,
      @Schema(
              description = "The record as it came, or the window's row. A long one is cut short.",
              nullable = true)
          @Nullable String record,
      @Schema(description = "Why it would be rejected, or else why it was.", nullable = true)
          @Nullable String reason,
      List<DiffCell> cells) {}

  @Schema(description = "A value that changes. Both sides are JSON text, so digits are exact.")
  public record DiffCell(
      @Schema(description = "Which of the record's rows, from 1.") int row,
      @Schema(description = "A column, or one of (targets), (order of columns) and (row).")
          String column,
      @Schema(description = "Null where it is absent.", nullable = true) @Nullable String before,
      @Schema(description = "Null where it is absent.", nullable = true) @Nullable String after) {}
}
