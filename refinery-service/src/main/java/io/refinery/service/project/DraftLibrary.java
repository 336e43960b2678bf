package io.refinery.service.project;

import io.refinery.contracts.report.Verdict;
import io.refinery.service.catalog.DeclinedException;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A project's drafts. A request that is not met is {@link DeclinedException}. */
@Singleton
public record DraftLibrary(Definitions definitions) {

  @Schema(name = "DraftEdit", description = "A draft's new content.")
  public record Edit(
      @Schema(description = "The revision that was edited, or 0 for a new draft.") int base,
      @Nullable String flow,
      @Nullable Map<String, Object> extras) {}

  public List<Draft> list(String project) {
    return definitions.list(DraftRules.KIND, project).stream().map(DraftRules::read).toList();
  }

  public Draft show(String project, String name) {
    return DraftRules.read(definitions.get(DraftRules.KIND, project, name));
  }

  /** Refused if the draft has been saved since the edit's base. */
  public Verdict save(String project, String name, @Nullable Edit edit) {
    if (edit == null || edit.flow == null) {
      throw DeclinedException.refused(name, "give the draft's flow");
    }
    String text = DraftRules.write(edit.flow, edit.extras == null ? Map.of() : edit.extras);
    return edit.base == 0
        ? definitions.create(DraftRules.KIND, project, name, text)
        : definitions.revise(DraftRules.KIND, project, name, text, edit.base);
  }

  public Verdict delete(String project, String name) {
    return definitions.delete(DraftRules.KIND, project, name);
  }
}
