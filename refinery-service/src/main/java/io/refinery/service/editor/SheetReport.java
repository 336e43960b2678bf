package io.refinery.service.editor;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A draft's check, and its data after some of its steps.")
public record SheetReport(
    @Schema(description = "Null if the source could not be read.", nullable = true)
        @Nullable SampleReport sample,
    @Schema(description = "The source, then each step.") List<StepReport> steps,
    @Schema(description = "A step with a problem is left out of the data.") List<Remark> problems,
    List<Remark> notes,
    Grid grid) {

  @Schema(description = "The sample that a draft is tried on.")
  public record SampleReport(
      int records,
      @Schema(description = "Whether the source has no others.") boolean whole,
      @Schema(description = "What reading it found.") List<String> notes) {}

  @Schema(description = "What one step makes of the sample.")
  public record StepReport(
      String id,
      @Schema(description = "The columns that are known to leave it.") int columns,
      @Schema(description = "Null for a step past the view that has not run yet.", nullable = true)
          @Nullable StepCounts counts) {}

  @Schema(description = "What became of the sample's rows at one step.")
  public record StepCounts(long rows, long filtered, long rejected) {
    static StepCounts of(Sheet sheet) {
      long rejected = sheet.lines().stream().filter(line -> line.reject() != null).count();
      return new StepCounts(
          sheet.rows().size(), sheet.lines().size() - sheet.rows().size() - rejected, rejected);
    }
  }
}
