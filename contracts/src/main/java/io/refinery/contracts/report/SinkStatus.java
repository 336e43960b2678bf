package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What the Kafka Connect sink of a table, file or connector target is doing.")
public record SinkStatus(
    @Schema(description = "The target, in words.") String target,
    @Schema(description = "The connector's name in Kafka Connect.") String connector,
    FlowState state,
    @Schema(description = "Why it waits or has failed.", nullable = true) @Nullable String error,
    @Schema(description = "About how many of the flow's rows it has yet to write.") long lag) {}
