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
      long records,
      @Schema(description = "Whether the grid holds all that the source gives.") boolean whole,
      @Schema(description = "What reading it found.") List<String> notes) {}

  @Schema(description = "What one step makes of the sample.")
  public record StepReport(
      String id,
      @Schema(description = "The columns that are known to leave it.") int columns,
      @Schema(description = "Null for a step past the view that has not run yet.", nullable = true)
          @Nullable StepCounts counts,
      @Schema(
              description =
                  "Whether it sums up, orders or matches rows, and saw only some of the source's.")
          boolean partial) {}

  @Schema(description = "What became of the sample's rows at one step.")
  public record StepCounts(long rows, long filtered, long rejected) {
    static StepCounts of(List<Line> lines) {
      long rows = 0;
      long rejected = 0;
      for (Line line : lines) {
        rows += line.kept() ? 1 : 0;
        rejected += line.reject() == null ? 0 : 1;
      }
      return new StepCounts(rows, lines.size() - rows - rejected, rejected);
    }
  }
}
