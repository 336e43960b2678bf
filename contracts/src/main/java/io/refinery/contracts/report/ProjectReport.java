package io.refinery.contracts.report;

import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A project, and what it holds.")
public record ProjectReport(
    @Schema(description = "The project's name.") String name,
    @Schema(description = "What it is for.", nullable = true) @Nullable String description,
    @Schema(description = "The names of its connections, datasets, flows and jobs, by those words.")
        Map<String, List<String>> holds) {}
