package io.refinery.service.api;

import static io.refinery.service.api.EditorResource.given;

import io.refinery.service.editor.Editor;
import io.refinery.service.editor.FileReading;
import io.refinery.service.editor.View;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/projects/{project}/editor/reading")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "editor")
public class FileReadingResource {
  @Schema(description = "A draft whose source is a file.")
  public record ReadingQuestion(@Nullable View view) {}

  private final Editor editor;

  FileReadingResource(Editor editor) {
    this.editor = editor;
  }

  @POST
  @Operation(
      operationId = "getFileReading",
      summary = "Gives a file's encoding, and the layouts between which it leaves a doubt.")
  public FileReading reading(@PathParam("project") String project, ReadingQuestion question) {
    return editor.reading(project, given(given(question).view()));
  }
}
