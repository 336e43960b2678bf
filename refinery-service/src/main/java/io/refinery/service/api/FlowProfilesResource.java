package io.refinery.service.api;

import io.refinery.contracts.report.DriftReport;
import io.refinery.contracts.report.LiveProfile;
import io.refinery.contracts.report.ProfiledHour;
import io.refinery.contracts.report.SuggestedCheck;
import io.refinery.service.cluster.ProfileClient;
import io.refinery.service.profile.LiveProfiles;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** Queries are passed on as they come, and the beans are there to describe them. */
@Path("/api/flows/{name}/profile")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "profiles", description = "Live statistics of flows and topics.")
public class FlowProfilesResource {
  private final LiveProfiles profiles;

  FlowProfilesResource(LiveProfiles profiles) {
    this.profiles = profiles;
  }

  @GET
  @Operation(
      operationId = "getFlowProfile",
      summary = "Gives the profile of a flow's input or output.")
  @APIResponse(
      responseCode = "200",
      content = @Content(schema = @Schema(implementation = LiveProfile.class)))
  public Response report(
      @PathParam("name") String name,
      @BeanParam ProfileQueries.Side side,
      @BeanParam ProfileQueries.Period period,
      @BeanParam ProfileQueries.Level level,
      UriInfo request) {
    return profiles.ofFlow(name, "report", ProfileClient.parametersOf(request)).toResponse();
  }

  @GET
  @Path("hours")
  @Operation(
      operationId = "getFlowProfileHours",
      summary = "Lists the hours in which a flow's input or output has records.")
  @APIResponse(
      responseCode = "200",
      content = @Content(schema = @Schema(implementation = ProfiledHour[].class)))
  public Response hours(
      @PathParam("name") String name,
      @BeanParam ProfileQueries.Side side,
      @BeanParam ProfileQueries.Period period,
      UriInfo request) {
    return profiles.ofFlow(name, "hours", ProfileClient.parametersOf(request)).toResponse();
  }

  @GET
  @Path("checks")
  @Operation(
      operationId = "getFlowProfileChecks",
      summary = "Suggests checks for a flow's input or output, as steps.")
  @APIResponse(
      responseCode = "200",
      content = @Content(schema = @Schema(implementation = SuggestedCheck[].class)))
  public Response checks(
      @PathParam("name") String name,
      @BeanParam ProfileQueries.Side side,
      @BeanParam ProfileQueries.Period period,
      UriInfo request) {
    return profiles.ofFlow(name, "checks", ProfileClient.parametersOf(request)).toResponse();
  }

  @GET
  @Path("drift")
  @Operation(
      operationId = "getFlowDrift",
      summary = "Compares two periods or versions of a flow's input or output.")
  @APIResponse(
      responseCode = "200",
      content = @Content(schema = @Schema(implementation = DriftReport.class)))
  public Response drift(
      @PathParam("name") String name,
      @BeanParam ProfileQueries.Side side,
      @BeanParam ProfileQueries.Period period,
      @BeanParam ProfileQueries.Baseline baseline,
      UriInfo request) {
    return profiles.ofFlow(name, "drift", ProfileClient.parametersOf(request)).toResponse();
  }
}
