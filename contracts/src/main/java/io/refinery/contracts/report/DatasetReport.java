package io.refinery.contracts.report;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "The current version of a dataset.")
public record DatasetReport(
    @Schema(description = "The dataset's name.") String name,
    @Schema(description = "Goes up by one with every load and add.") int version,
    @Schema(description = "How many rows it has.") long rows,
    @Schema(description = "Its columns, in order.") List<DatasetColumn> columns) {

  @Schema(description = "A column of a dataset.")
  public record DatasetColumn(
      @Schema(description = "The column's name.") String name,
      @Schema(description = "Its type, which added rows must fit.") String type) {}
}
