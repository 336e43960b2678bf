package io.refinery.engine.repair;

import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A repair that the data supports, as ordinary steps.
 *
 * @param needs the places, among the repairs proposed with it, of those without which its steps
 *     would reject rows
 */
@Schema(description = "A repair that the data supports, with its evidence.")
public record Repair(
    String column,
    String title,
    String evidence,
    @Schema(description = "Whether it is safe to make without a closer look.") boolean sure,
    @Schema(description = "How many cells it changes.") int cells,
    List<CellChange> examples,
    List<Map<String, Object>> steps,
    @Schema(description = "The places of earlier repairs that it builds on.") List<Integer> needs) {

  @Schema(description = "What a repair makes of a value.")
  public record CellChange(
      String column,
      @Schema(nullable = true) @Nullable String before,
      @Schema(nullable = true) @Nullable String after,
      int cells) {}
}
