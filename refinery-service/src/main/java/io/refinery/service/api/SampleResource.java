package io.refinery.service.api;

import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.editor.Editor;
import io.refinery.service.editor.SampleColumn;
import io.refinery.service.editor.SampleProfile;
import io.refinery.service.editor.View;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/projects/{project}/editor/sample")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "editor")
public class SampleResource {
  private final Editor editor;

  SampleResource(Editor editor) {
    this.editor = editor;
  }

  @POST
  @Path("profile")
  @Operation(
      operationId = "profileSample",
      summary = "Profiles a flow's sample before and after some steps, and suggests checks.")
  public SampleProfile profile(@PathParam("project") String project, @Nullable View view) {
    return editor.profile(project, given(view));
  }

  @POST
  @Path("columns")
  @Operation(
      operationId = "getSampleColumns",
      summary = "Gives every value of a flow's sample after some steps, by column.")
  public List<SampleColumn> columns(@PathParam("project") String project, @Nullable View view) {
    return SampleColumn.of(editor.sheet(project, given(view)));
  }

  private static View given(@Nullable View view) {
    if (view == null) {
      throw DeclinedException.refused("editor", "the request has no body; see /q/openapi");
    }
    return view;
  }
}
