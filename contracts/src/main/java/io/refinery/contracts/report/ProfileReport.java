package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "Statistics of each column of some rows.")
public record ProfileReport(
    ProfileLevel level,
    long rows,
    @Schema(description = "In order of first appearance. A nested field is named by its path.")
        List<ColumnProfile> columns,
    @Schema(description = "Values of fields past the limit on columns, which no figure covers.")
        @JsonProperty("omitted_values")
        long omittedValues,
    @Schema(description = "Strongest first. Empty below the advanced level.")
        List<Correlation> correlations,
    @Schema(description = "Columns with a different value in every row. Advanced level.")
        @JsonProperty("candidate_keys")
        List<String> candidateKeys) {

  @Schema(description = "Pearson's coefficient over the rows where both columns hold a number.")
  public record Correlation(String left, String right, double coefficient, long rows) {}

  public @Nullable ColumnProfile column(String name) {
    return columns.stream().filter(each -> each.name().equals(name)).findAny().orElse(null);
  }
}
