package io.refinery.service.api;

import io.refinery.contracts.report.Verdict;
import io.refinery.service.project.Draft;
import io.refinery.service.project.DraftLibrary;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/api/projects/{project}/drafts")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "drafts", description = "Flows that are being edited, and analyses.")
public class DraftsResource {
  private final DraftLibrary drafts;

  DraftsResource(DraftLibrary drafts) {
    this.drafts = drafts;
  }

  @GET
  @Operation(operationId = "listDrafts", summary = "Gives a project's drafts, by name.")
  public List<Draft> list(@PathParam("project") String project) {
    return drafts.list(project);
  }

  @GET
  @Path("{name}")
  @Operation(operationId = "getDraft", summary = "Gives a draft as it was last saved.")
  public Draft show(@PathParam("project") String project, @PathParam("name") String name) {
    return drafts.show(project, name);
  }

  @PUT
  @Path("{name}")
  @Consumes(MediaType.APPLICATION_JSON)
  @Operation(
      operationId = "saveDraft",
      summary = "Saves a draft, unless it has been saved since the edit began.",
      description = "The verdict's version is the new revision.")
  public Verdict save(
      @PathParam("project") String project,
      @PathParam("name") String name,
      DraftLibrary.Edit edit) {
    return drafts.save(project, name, edit);
  }

  @DELETE
  @Path("{name}")
  @Operation(
      operationId = "deleteDraft",
      summary = "Removes a draft. A flow or job made of it stays.")
  public Verdict delete(@PathParam("project") String project, @PathParam("name") String name) {
    return drafts.delete(project, name);
  }
}
