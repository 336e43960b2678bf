package io.refinery.contracts.report;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A topic that is being profiled, and for whom.")
public record ProfiledTopic(
    String topic,
    @Schema(description = "Whether it was asked for, apart from any flow.") boolean requested,
    List<String> flows) {}
