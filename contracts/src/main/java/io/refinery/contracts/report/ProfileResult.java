package io.refinery.contracts.report;

import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "What a run of a profile job found.")
public record ProfileResult(
    ProfileReport profile,
    List<SuggestedCheck> checks,
    @Schema(description = "Of source records. Those left out of a sample count as filtered.")
        Counts counts,
    @Schema(description = "Up to 1,000 of the profiled rows, at random but in their order.")
        List<Map<String, Object>> sample) {}
