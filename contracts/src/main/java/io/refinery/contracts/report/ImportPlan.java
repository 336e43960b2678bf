package io.refinery.contracts.report;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What an import would change.")
public record ImportPlan(
    @Schema(description = "The project that it goes into.") String project,
    @Schema(description = "Stands for this plan, so that an import can be held to it.") String id,
    @Schema(description = "Each thing of the export, and what is pruned. Others stay as they are.")
        List<Item> items,
    @Schema(description = "What a copy has under another name, and what is left out.")
        List<String> notes) {

  @Schema(
      name = "ImportAction",
      description = "What an import does with one thing.",
      enumeration = {"create", "replace", "keep", "delete"})
  public enum Action {
    CREATE,
    REPLACE,
    KEEP,
    DELETE;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Schema(name = "ImportItem", description = "What an import does to one thing.")
  public record Item(
      String kind,
      String name,
      Action action,
      @Schema(description = "What follows from it, such as state that is reset.")
          List<String> effects,
      @Schema(description = "What cannot be undone, so that the import needs force.")
          @Nullable String loss) {}
}
