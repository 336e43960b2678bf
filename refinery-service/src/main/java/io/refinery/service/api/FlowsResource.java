package io.refinery.service.api;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.DiffReport;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.FlowStatus;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.VersionReport;
import io.refinery.service.flow.Diffs;
import io.refinery.service.flow.Flows;
import io.refinery.service.flow.Reprocessing;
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
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/flows")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "flows", description = "Published flows, their versions and their state.")
public class FlowsResource {

  private final Flows flows;
  private final Diffs diffs;

  FlowsResource(Flows flows, Diffs diffs) {
    this.flows = flows;
    this.diffs = diffs;
  }

  @GET
  @Operation(operationId = "listFlows", summary = "Gives every flow's status, by name.")
  public List<FlowStatus> list(
      @Parameter(description = "Only this project's.") @QueryParam("project")
          @Nullable String project) {
    return project == null ? flows.statuses() : flows.statuses(project);
  }

  @PUT
  @Path("{name}")
  @Operation(
      operationId = "publishFlow",
      summary = "Puts a flow on the control topic and waits for the verdict.",
      description = "A refused text is answered with 422, and the version before it runs on.")
  @RequestBody(
      description = "The flow, in YAML or JSON.",
      required = true,
      content =
          @Content(mediaType = "application/yaml", schema = @Schema(type = SchemaType.STRING)))
  public Verdict publish(
      @PathParam("name") String name,
      @Parameter(description = "Reads the source again from this time, or from earliest.")
          @QueryParam("reprocess_from")
          @Nullable String from,
      @Parameter(
              description =
                  "Consents to writing records that a target already has from another flow, or to replacing another project's flow.")
          @QueryParam("force")
          boolean force,
      InputStream text)
      throws IOException {
    // One byte past the limit is enough for the controller to refuse it.
    byte[] flow = text.readNBytes(Limits.FLOW_BYTES + 1);
    return flows.publish(name, flow, from == null ? null : new Reprocessing(from), force);
  }

  @POST
  @Path("{name}/diff")
  @Operation(
      operationId = "diffFlow",
      summary = "Says what a text would change on recent records. Nothing is written.",
      description = "A text that publishing would refuse is answered with 422.")
  @RequestBody(
      description = "The flow, in YAML or JSON.",
      required = true,
      content =
          @Content(mediaType = "application/yaml", schema = @Schema(type = SchemaType.STRING)))
  public DiffReport diff(
      @PathParam("name") String name,
      @Parameter(description = "How many of the source's last records to try.")
          @QueryParam("records")
          @DefaultValue("1000")
          int records,
      InputStream text)
      throws IOException {
    return diffs.diff(name, text.readNBytes(Limits.FLOW_BYTES + 1), records);
  }

  @POST
  @Path("{name}/resets")
  @Operation(
      operationId = "listStateResets",
      summary = "Says which steps would lose their state if this text were published.")
  @RequestBody(
      description = "The flow, in YAML or JSON.",
      required = true,
      content =
          @Content(mediaType = "application/yaml", schema = @Schema(type = SchemaType.STRING)))
  public List<Finding> resets(@PathParam("name") String name, InputStream text) throws IOException {
    return flows.resets(name, text.readNBytes(Limits.FLOW_BYTES + 1));
  }

  @DELETE
  @Path("{name}")
  @Operation(
      operationId = "deleteFlow",
      summary = "Writes a flow's open windows, then removes it with its versions and state.")
  public Verdict delete(
      @PathParam("name") String name,
      @Parameter(
              description = "Deletes it even with open rejects, or windows that it cannot write.")
          @QueryParam("force")
          boolean force) {
    return flows.delete(name, force);
  }

  @GET
  @Path("{name}/status")
  @Operation(operationId = "getFlowStatus", summary = "Says what a flow is doing.")
  public FlowStatus status(@PathParam("name") String name) {
    return flows.status(name);
  }

  @GET
  @Path("{name}/versions")
  @Operation(
      operationId = "listFlowVersions",
      summary = "Gives a flow's accepted versions, oldest first.")
  public List<VersionReport> versions(@PathParam("name") String name) {
    return flows.history(name);
  }

  @POST
  @Path("{name}/rollback")
  @Operation(
      operationId = "rollBackFlow",
      summary = "Accepts an earlier version's text as a new version.")
  public Verdict rollBack(
      @PathParam("name") String name,
      @Parameter(description = "The version to bring back. Default: the one before the latest.")
          @QueryParam("version")
          @Nullable Integer version) {
    return flows.rollBack(name, version);
  }

  @POST
  @Path("{name}/rename")
  @Operation(
      operationId = "renameFlow",
      summary =
          "Gives a flow another name. It keeps its place, state, versions, rejects and readers.")
  public Verdict rename(
      @PathParam("name") String name,
      @Parameter(description = "The new name.", required = true) @QueryParam("to") @DefaultValue("")
          String to) {
    return flows.rename(name, to);
  }

  @POST
  @Path("{name}/pause")
  @Operation(operationId = "pauseFlow", summary = "Stops a flow from reading, and keeps its place.")
  public Verdict pause(@PathParam("name") String name) {
    return flows.setPaused(name, true);
  }

  @POST
  @Path("{name}/resume")
  @Operation(
      operationId = "resumeFlow",
      summary = "Lets a paused flow go on, or has a failed one try again.")
  public Verdict resume(@PathParam("name") String name) {
    return flows.setPaused(name, false);
  }
}
