package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
    description =
        "Statistics of one column. A figure is null above the profile's level, and where the values"
            + " have none. Dates and times are ISO 8601 text.")
public record ColumnProfile(
    String name,
    @Schema(description = "The narrowest type that holds every value.") String type,
    @Schema(description = "How many values there are of each type.") Map<String, Long> types,
    @Schema(nullable = true) @Nullable String meaning,
    @Schema(description = "Rows with a value.") long values,
    @Schema(description = "Rows where it is null or absent.") long nulls,
    long distinct,
    @Schema(description = "Values that occur exactly once.") long unique,
    @JsonProperty("null_proportion") double nullProportion,
    @JsonProperty("distinct_proportion") double distinctProportion,
    @JsonProperty("unique_proportion") double uniqueProportion,
    @Schema(description = "NaN and infinities, which the figures of numbers leave out.")
        @JsonProperty("non_finite")
        long nonFinite,
    @Schema(nullable = true) @Nullable Object min,
    @Schema(nullable = true) @Nullable Object max,
    @Schema(nullable = true) @Nullable Double mean,
    @Schema(description = "Divides by n - 1.", nullable = true) @Nullable Double stddev,
    @Schema(nullable = true) @JsonProperty("stddev_population") @Nullable Double stddevPopulation,
    @Schema(description = "Divides by n - 1.", nullable = true) @Nullable Double variance,
    @Schema(description = "A percentage.", nullable = true)
        @JsonProperty("coefficient_of_variation")
        @Nullable Double coefficientOfVariation,
    @Schema(nullable = true) @Nullable Object q1,
    @Schema(nullable = true) @Nullable Object median,
    @Schema(nullable = true) @Nullable Object q3,
    @Schema(nullable = true) @Nullable Double iqr,
    @Schema(description = "The most frequent values.") List<ValueCount> top,
    @Schema(description = "Of numbers, dates and times.") List<HistogramBin> histogram,
    @Schema(nullable = true) @Nullable TextLengths lengths,
    @Schema(description = "The share of values that fit the meaning.", nullable = true)
        @JsonProperty("valid_proportion")
        @Nullable Double validProportion,
    @Schema(description = "The most frequent shapes of text: A, a and 9 stand for their kinds.")
        List<ValueCount> patterns,
    @Schema(nullable = true) @Nullable Outliers outliers,
    @Schema(nullable = true) @Nullable Double skewness,
    @Schema(description = "Excess kurtosis: 0 for a normal distribution.", nullable = true)
        @Nullable Double kurtosis,
    @Schema(description = "The names of the figures that are estimates.") List<String> approximate,
    @Schema(description = "For each estimate, how far off it may be.") @JsonProperty("error_bounds")
        Map<String, ErrorBound> errorBounds) {

  @Schema(description = "A value and how often it occurs.")
  public record ValueCount(Object value, long count) {}

  @Schema(description = "The values from one bound up to, but without, the next.")
  public record HistogramBin(Object from, Object to, long count) {}

  @Schema(description = "The lengths of texts, in characters.")
  public record TextLengths(long min, long max, double mean, long empty) {}

  @Schema(description = "Numbers more than 1.5 interquartile ranges outside the quartiles.")
  public record Outliers(
      @JsonProperty("lower_fence") double lowerFence,
      @JsonProperty("upper_fence") double upperFence,
      long below,
      long above,
      @Schema(description = "The furthest ones.") List<Object> examples) {}

  @Schema(description = "How far an estimate may be from the truth, with 99% confidence.")
  public record ErrorBound(
      double error,
      @Schema(
              description = "A share of the figure itself, of rank, or of the column's values.",
              enumeration = {"relative", "rank", "share"})
          String kind) {}
}
