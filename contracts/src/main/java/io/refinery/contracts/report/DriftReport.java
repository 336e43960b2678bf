package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "How the rows of one profile differ from those of an earlier one.")
public record DriftReport(
    @JsonProperty("rows_before") long rowsBefore,
    @JsonProperty("rows_after") long rowsAfter,
    @JsonProperty("new_columns") List<String> newColumns,
    @JsonProperty("vanished_columns") List<String> vanishedColumns,
    @Schema(description = "The columns that both have.") List<ColumnDrift> columns) {

  @Schema(description = "How one column changed.")
  public record ColumnDrift(
      String name,
      @JsonProperty("type_before") String typeBefore,
      @JsonProperty("type_after") String typeAfter,
      @JsonProperty("null_proportion_before") double nullProportionBefore,
      @JsonProperty("null_proportion_after") double nullProportionAfter,
      @Schema(
              description =
                  "From 0, the same distribution, to 1. Null for times, keys and empty columns.",
              nullable = true)
          @Nullable Double distance,
      @Schema(
              enumeration = {"kolmogorov_smirnov", "total_variation"},
              nullable = true)
          @Nullable String measure,
      @Schema(description = "Whether the distance is an estimate.") boolean approximate,
      @Schema(description = "The most frequent new values, in a column of categories.")
          @JsonProperty("new_values")
          List<ColumnProfile.ValueCount> newValues,
      @JsonProperty("vanished_values") List<ColumnProfile.ValueCount> vanishedValues) {}
}
