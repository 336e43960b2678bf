package io.refinery.contracts.report;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "The current version of a dataset.")
public record DatasetReport(
    @Schema(description = "The dataset's name.") String name,
    @Schema(description = "Goes up by one with every change.") int version,
    @Schema(description = "How many rows it has.") long rows,
    @Schema(description = "Its columns, in order.") List<DatasetColumn> columns,
    @Schema(description = "The project that holds it.") String project,
    @Schema(description = "When this version was made.", format = "date-time") String changed,
    @Schema(description = "The flows that read it.") List<String> flows,
    @Schema(description = "The jobs that read it, each as PROJECT/NAME.") List<String> jobs,
    @Schema(description = "The drafts that read it, each as PROJECT/NAME.") List<String> drafts,
    @Schema(description = "The options with which its last file was read, as JSON.")
        @Nullable String options,
    @Schema(description = "Where it was read from, unless that was a file.")
        @Nullable DatasetFeed feed) {

  @Schema(description = "The table or topic from which a dataset was read.")
  public record DatasetFeed(
      @Schema(description = "The source, as a flow would write it.") String source,
      @Schema(description = "The topic, if it is one.") @Nullable String topic,
      @Schema(description = "Whether the dataset changes with the topic.") boolean follows,
      @Schema(description = "Why the dataset is behind its topic.") @Nullable String error) {}

  @Schema(description = "A column of a dataset.")
  public record DatasetColumn(
      @Schema(description = "The column's name.") String name,
      @Schema(description = "Its type, which added rows must fit.") String type) {}
}
