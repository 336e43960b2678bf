package io.refinery.service.api;

import io.refinery.contracts.report.ImportPlan;
import io.refinery.service.project.Projects;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/import-plans")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "projects")
public class ImportPlansResource {
  private final Projects projects;

  ImportPlansResource(Projects projects) {
    this.projects = projects;
  }

  @POST
  @Operation(
      operationId = "planImport",
      summary = "Says what importing an export would change, and changes nothing.")
  @RequestBody(
      description = "An export.",
      required = true,
      content =
          @Content(
              mediaType = ProjectsResource.ZIP,
              schema = @Schema(type = SchemaType.STRING, format = "binary")))
  public ImportPlan plan(
      @Parameter(description = ProjectsResource.AS) @QueryParam("as") @Nullable String as,
      @Parameter(description = ProjectsResource.PRUNE) @QueryParam("prune") boolean prune,
      InputStream zip) {
    return projects.planImport(zip, as, prune);
  }
}
