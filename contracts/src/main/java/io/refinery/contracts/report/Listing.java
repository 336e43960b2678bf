package io.refinery.contracts.report;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What is at one path of a connection.")
public record Listing(
    @Schema(description = "What was found.") List<Item> items,
    @Schema(description = "Whether there is more than the limit lets be shown.")
        boolean truncated) {

  @Schema(name = "ListingItem", description = "Something on a connection.")
  public record Item(
      @Schema(description = "Its own name.") String name,
      @Schema(enumeration = {"folder", "file", "schema", "table", "column"}) String kind,
      @Schema(
              description =
                  "What to browse to look inside it, and how a flow names a file or table.")
          String path,
      @Schema(description = "A file's bytes.", nullable = true) @Nullable Long size,
      @Schema(description = "When a file changed.", format = "date-time", nullable = true)
          @Nullable String modified,
      @Schema(description = "A column's SQL type.", nullable = true) @Nullable String type) {}
}
