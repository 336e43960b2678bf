package io.refinery.contracts.report;

import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What each step did to one record, and where it ended.")
public record TraceReport(
    @Schema(description = "The source record, as topic/partition/offset.") String origin,
    @Schema(description = "The version that took it last, if that is known.", nullable = true)
        @Nullable Integer version,
    List<TraceStep> steps,
    @Schema(enumeration = {"out", "filtered", "rejected", "pending", "unread", "unknown"})
        String result,
    @Schema(description = "Where it ended: a step's id, source or target.", nullable = true)
        @Nullable String step,
    @Schema(description = "Why it was rejected.", nullable = true) @Nullable String reason,
    @Schema(nullable = true) @Nullable String key,
    @Schema(description = "As JSON text. Null for a tombstone, or if it is gone.", nullable = true)
        @Nullable String record,
    @Schema(description = "The version of each dataset, where that is known.")
        Map<String, Integer> datasets,
    @Schema(description = "What the targets still hold of it.") List<TraceOutput> outputs,
    @Schema(description = "The origins of earlier records with the key that was asked for.")
        List<String> others,
    @Schema(description = "What cannot be known any more, and what else happened to it.")
        List<String> notes) {

  @Schema(description = "One step, for one of the record's rows.")
  public record TraceStep(
      String id,
      @Schema(description = "The step as that version has it, in JSON.") String definition,
      @Schema(
              enumeration = {
                "kept",
                "skipped",
                "routed",
                "split",
                "held",
                "written",
                "filtered",
                "rejected",
                "unknown"
              })
          String outcome,
      @Schema(description = "The route, the targets or the reason.", nullable = true)
          @Nullable String note,
      List<TraceChange> changes) {}

  @Schema(description = "A value that a step changed. Both sides are JSON text.")
  public record TraceChange(
      String column,
      @Schema(description = "Null where it is absent.", nullable = true) @Nullable String before,
      @Schema(description = "Null where it is absent.", nullable = true) @Nullable String after,
      @Schema(description = "If false, the values cannot be known, and both are null.")
          boolean known) {}

  @Schema(description = "A record in a target's topic.")
  public record TraceOutput(
      @Schema(description = "As topic/partition/offset.") String position,
      int version,
      @Schema(nullable = true) @Nullable String key,
      @Schema(description = "As JSON text. Null for a tombstone.", nullable = true)
          @Nullable String value) {}
}
