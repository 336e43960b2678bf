package io.refinery.service.api;

import io.refinery.engine.repair.Repair;
import io.refinery.engine.repair.Tidy;
import io.refinery.engine.row.Row;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.editor.Editor;
import io.refinery.service.editor.Sheet;
import io.refinery.service.editor.View;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/projects/{project}/editor/repairs")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "editor")
public class TidyResource {
  @Schema(description = "The repairs that a sample supports, in the order of their steps.")
  public record Repairs(
      @Schema(description = "How many rows the evidence is from.") int rows,
      List<Repair> repairs) {}

  private final Editor editor;

  TidyResource(Editor editor) {
    this.editor = editor;
  }

  @POST
  @Operation(
      operationId = "proposeRepairs",
      summary = "Proposes repairs for the sample after some steps, each with its evidence.")
  public Repairs propose(@PathParam("project") String project, @Nullable View view) {
    if (view == null) {
      throw DeclinedException.refused("editor", "the request lacks its view; see /q/openapi");
    }
    Sheet sheet = editor.sheet(project, view);
    List<Row> rows = sheet.rows().stream().limit(Tidy.sampleSize(sheet.rowSchema())).toList();
    return new Repairs(rows.size(), Tidy.propose(sheet.rowSchema(), rows, sheet.meanings()));
  }
}
