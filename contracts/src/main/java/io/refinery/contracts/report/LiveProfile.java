package io.refinery.contracts.report;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A topic's profile, and what it leaves out.", allOf = ProfileReport.class)
public record LiveProfile(
    String topic,
    @Schema(description = "Offsets that were committed before the request, and are not in it yet.")
        long lag,
    @Schema(description = "Records that are neither a JSON object nor an Avro record.")
        long unreadable,
    long tombstones) {}
