package io.refinery.service.api;

import io.refinery.contracts.report.ProjectReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.service.project.Projects;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.InputStream;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/projects")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "projects", description = "What holds flows, datasets, connections and jobs.")
public class ProjectsResource {
  static final String REPLACE = "Whether one of this name may be there already.";
  static final String AS = "Makes it a copy, as a project of this name.";
  static final String PRUNE = "Deletes what the project holds and the export lacks.";
  static final String ZIP = "application/zip";

  private final Projects projects;

  ProjectsResource(Projects projects) {
    this.projects = projects;
  }

  @GET
  @Operation(operationId = "listProjects", summary = "Gives every project, by name.")
  public List<ProjectReport> list() {
    return projects.list();
  }

  @POST
  @Operation(
      operationId = "importProject",
      summary = "Checks all that an export holds, then applies what differs.",
      description =
          "The project is the one that project.yaml names. What the export lacks stays, unless it is pruned.")
  @RequestBody(
      description = "An export.",
      required = true,
      content =
          @Content(mediaType = ZIP, schema = @Schema(type = SchemaType.STRING, format = "binary")))
  public Verdict importProject(
      @Parameter(description = AS) @QueryParam("as") @Nullable String as,
      @Parameter(
              description =
                  "The id of a plan. If the changes would be others by now, it is refused.")
          @QueryParam("plan")
          @Nullable String plan,
      @Parameter(description = "Consents to what the plan lists as losses.") @QueryParam("force")
          boolean force,
      @Parameter(description = PRUNE) @QueryParam("prune") boolean prune,
      InputStream zip) {
    return projects.importFrom(zip, as, plan, force, prune);
  }

  @GET
  @Path("{name}")
  @Operation(
      operationId = "getProject",
      summary = "Gives a project, and the names of what it holds.")
  public ProjectReport show(@PathParam("name") String name) {
    return projects.show(name);
  }

  @PUT
  @Path("{name}")
  @Operation(
      operationId = "saveProject",
      summary = "Creates a project, or changes its description.")
  public Verdict save(
      @PathParam("name") String name,
      @Parameter(description = "What it is for.") @QueryParam("description")
          @Nullable String description,
      @Parameter(description = REPLACE) @QueryParam("replace") @DefaultValue("true")
          boolean replace) {
    return projects.save(name, description, replace);
  }

  @DELETE
  @Path("{name}")
  @Operation(operationId = "deleteProject", summary = "Removes a project that is empty.")
  public Verdict delete(
      @PathParam("name") String name,
      @Parameter(description = "Removes all that it holds too.") @QueryParam("force")
          boolean force) {
    return projects.delete(name, force);
  }

  @GET
  @Path("{name}/export")
  @Produces(ZIP)
  @Operation(operationId = "exportProject", summary = "Gives a project as a zipped folder of YAML.")
  @APIResponse(
      responseCode = "200",
      description = "project.yaml, and a folder for each kind of thing that the project holds.",
      content =
          @Content(mediaType = ZIP, schema = @Schema(type = SchemaType.STRING, format = "binary")))
  public StreamingOutput export(@PathParam("name") String name) {
    return projects.export(name)::writeTo;
  }
}
