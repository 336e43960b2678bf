package io.refinery.contracts.report;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A version of a dataset that is still kept.")
public record DatasetVersion(
    @Schema(description = "Its number.") int version,
    @Schema(description = "When it was made.", format = "date-time") String changed,
    @Schema(description = "How many rows it has.") long rows,
    @Schema(description = "The names of its columns.") List<String> columns) {}
