package io.refinery.service.lineage;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What a project's flows and jobs read and write.")
public record Lineage(List<Thing> things, List<Link> links) {
  @Schema(name = "LineageThing", description = "A flow, a job, or a place that holds data.")
  public record Thing(
      @Schema(description = "Tells it from every other in the graph.") String id,
      @Schema(
              enumeration = {
                "flow",
                "job",
                "topic",
                "dataset",
                "file",
                "table",
                "query",
                "connector"
              })
          String kind,
      String name,
      @Schema(description = "The connection that a file, table or query is on.", nullable = true)
          @Nullable String connection,
      @Schema(description = "The project of a flow, job or dataset that exists.", nullable = true)
          @Nullable String project,
      @Schema(
              description =
                  "Whether it is in a project that the caller may not see, and so has no name.")
          boolean hidden) {}

  @Schema(name = "LineageLink", description = "The way that data takes between two things.")
  public record Link(
      String from,
      String to,
      @Schema(description = "Whether steps consult it, rather than take it as their source.")
          boolean lookup) {}
}
