package io.refinery.contracts.report;

import java.util.List;
import java.util.Locale;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "One run of a job. Times are in ISO 8601, in UTC.")
public record RunReport(
    @Schema(description = "The job's name.") String job,
    @Schema(description = "Counts the job's runs from 1.") int number,
    RunState state,
    @Schema(description = "The version of the job, once the run has started.", nullable = true)
        @Nullable Integer version,
    @Schema(description = "The scheduled time that it is for, if any.", nullable = true)
        @Nullable String due,
    String queued,
    @Schema(nullable = true) @Nullable String started,
    @Schema(nullable = true) @Nullable String ended,
    @Schema(description = "Set while it runs.", nullable = true) @Nullable RunProgress progress,
    @Schema(description = "Set if it succeeded.", nullable = true) @Nullable Counts counts,
    @Schema(description = "Why it failed or was interrupted.", nullable = true)
        @Nullable String error,
    @Schema(description = "What it wrote, if it succeeded. A run of release 0.1 does not say.")
        List<RunTarget> targets,
    @Schema(description = "The counts of each source, if it has several and succeeded.")
        List<RunSource> sources) {

  @Schema(description = "What became of one source's records.")
  public record RunSource(String name, Counts counts) {}

  @Schema(description = "A target as it was at the time of a run.")
  public record RunTarget(
      @Schema(enumeration = {"file", "table", "dataset"}) String kind,
      String name,
      @Schema(nullable = true) @Nullable String connection,
      @Schema(description = "How the rows went into a table or dataset.", nullable = true)
          @Nullable String mode,
      @Schema(description = "The rows that it took.") long rows) {

    public String summary() {
      return String.format(
          Locale.ROOT,
          "the %s %s%s got %,d %s",
          kind,
          name,
          connection == null ? "" : " on " + connection,
          rows,
          rows == 1 ? "row" : "rows");
    }
  }
}
