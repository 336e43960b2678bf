package io.refinery.contracts.report;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A connection, without its secret.")
public record ConnectionReport(
    @Schema(description = "The name by which flows know it.") String name,
    @Schema(description = "Its project. One from the server's settings has none.", nullable = true)
        @Nullable String project,
    @Schema(
            description = "What it is for.",
            enumeration = {"read", "write"})
        String access,
    @Schema(description = "Where it leads, in words.", nullable = true) @Nullable String place,
    @Schema(description = "Its URL, unless that is in the server's settings.", nullable = true)
        @Nullable String url,
    @Schema(description = "The name of its secret.", nullable = true) @Nullable String secret,
    @Schema(description = "What its maker said of it.", nullable = true)
        @Nullable String description,
    @Schema(description = "Why it cannot be used as it is set up.", nullable = true)
        @Nullable String problem,
    @Schema(description = "What needs it in the project, in words.") List<String> users,
    @Schema(
            description = "Goes up by one with every change. One from the settings has none.",
            nullable = true)
        @Nullable Integer version) {}
