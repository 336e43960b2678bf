package io.refinery.contracts.report;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A custom block, and what uses it.")
public record BlockReport(
    @Schema(description = "Its name, which a step gives as its op.") String name,
    @Schema(description = "Its number, from 1.") int version,
    @Schema(description = "When this version was saved.", format = "date-time") String saved,
    String description,
    String category,
    @Schema(enumeration = {"steps", "expression", "javascript", "java"}) String technology,
    @Schema(description = "Its licence, or whose it is.", nullable = true) @Nullable String licence,
    @Schema(description = "The YAML or JSON, as it was saved.") String text,
    @Schema(description = "The published flows that use it.") List<Use> flows,
    @Schema(description = "The jobs that use it. Each run takes the latest version.")
        List<String> jobs,
    @Schema(description = "The drafts that use it.") List<String> drafts) {

  @Schema(name = "BlockUse", description = "A published flow's use of a block.")
  public record Use(
      String flow,
      @Schema(description = "The version of the block that the flow has.") int version,
      @Schema(description = "Whether publishing the flow again would change its block.")
          boolean behind,
      @Schema(description = "The block's text in that version.") String text) {}
}
