package io.refinery.service.api;

import io.refinery.service.editor.ByExample;
import io.refinery.service.editor.Editor;
import io.refinery.service.editor.View;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/projects/{project}/editor/learn")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "editor")
public class ByExampleResource {
  @Schema(description = "A column to make from others, and what some of its cells should be.")
  public record LearnQuestion(
      View view,
      List<String> from,
      String column,
      @Schema(description = "By the index of the sample's row.") Map<Integer, String> examples) {
    public LearnQuestion {
      Objects.requireNonNull(view);
      Objects.requireNonNull(column);
      from = List.copyOf(from);
      examples = Map.copyOf(examples);
    }
  }

  private final Editor editor;

  ByExampleResource(Editor editor) {
    this.editor = editor;
  }

  @POST
  @Operation(operationId = "learnSteps", summary = "Finds steps that give some examples.")
  public ByExample learn(@PathParam("project") String project, @Nullable LearnQuestion question) {
    LearnQuestion given = EditorResource.given(question);
    return ByExample.of(
        editor.sheet(project, given.view), given.from, given.column, given.examples);
  }
}
