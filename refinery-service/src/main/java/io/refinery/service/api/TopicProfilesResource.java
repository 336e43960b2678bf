package io.refinery.service.api;

import io.refinery.contracts.report.DriftReport;
import io.refinery.contracts.report.LiveProfile;
import io.refinery.contracts.report.ProfiledHour;
import io.refinery.contracts.report.ProfiledTopic;
import io.refinery.contracts.report.SuggestedCheck;
import io.refinery.contracts.report.Verdict;
import io.refinery.service.cluster.ProfileClient;
import io.refinery.service.profile.LiveProfiles;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** Queries are passed on as they come, and the beans are there to describe them. */
@Path("/api/topics")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "profiles", description = "Live statistics of flows and topics.")
public class TopicProfilesResource {
  private final LiveProfiles profiles;

  TopicProfilesResource(LiveProfiles profiles) {
    this.profiles = profiles;
  }

  @GET
  @Path("profiled")
  @Operation(operationId = "listProfiledTopics", summary = "Lists the topics that are profiled.")
  public List<ProfiledTopic> list() {
    return profiles.list();
  }

  @PUT
  @Path("{name}/profile")
  @Operation(
      operationId = "startTopicProfile",
      summary = "Profiles a topic from its start, and from now on.")
  public Verdict start(@PathParam("name") String name) {
    return profiles.setRequested(name, true);
  }

  @DELETE
  @Path("{name}/profile")
  @Operation(
      operationId = "stopTopicProfile",
      summary = "Stops profiling a topic, unless a flow uses it.")
  public Verdict stop(@PathParam("name") String name) {
    return profiles.setRequested(name, false);
  }

  @GET
  @Path("{name}/profile")
  @Operation(operationId = "getTopicProfile", summary = "Gives the profile of a topic.")
  @APIResponse(
      responseCode = "200",
      content = @Content(schema = @Schema(implementation = LiveProfile.class)))
  public Response report(
      @PathParam("name") String name,
      @BeanParam ProfileQueries.Period period,
      @BeanParam ProfileQueries.Level level,
      UriInfo request) {
    return profiles.ofTopic(name, "report", ProfileClient.parametersOf(request)).toResponse();
  }

  @GET
  @Path("{name}/profile/hours")
  @Operation(
      operationId = "getTopicProfileHours",
      summary = "Lists the hours in which a topic has records.")
  @APIResponse(
      responseCode = "200",
      content = @Content(schema = @Schema(implementation = ProfiledHour[].class)))
  public Response hours(
      @PathParam("name") String name, @BeanParam ProfileQueries.Period period, UriInfo request) {
    return profiles.ofTopic(name, "hours", ProfileClient.parametersOf(request)).toResponse();
  }

  @GET
  @Path("{name}/profile/checks")
  @Operation(
      operationId = "getTopicProfileChecks",
      summary = "Suggests checks for a topic, as steps.")
  @APIResponse(
      responseCode = "200",
      content = @Content(schema = @Schema(implementation = SuggestedCheck[].class)))
  public Response checks(
      @PathParam("name") String name, @BeanParam ProfileQueries.Period period, UriInfo request) {
    return profiles.ofTopic(name, "checks", ProfileClient.parametersOf(request)).toResponse();
  }

  @GET
  @Path("{name}/profile/drift")
  @Operation(
      operationId = "getTopicDrift",
      summary = "Compares two periods or versions of a topic.")
  @APIResponse(
      responseCode = "200",
      content = @Content(schema = @Schema(implementation = DriftReport.class)))
  public Response drift(
      @PathParam("name") String name,
      @BeanParam ProfileQueries.Period period,
      @BeanParam ProfileQueries.Baseline baseline,
      UriInfo request) {
    return profiles.ofTopic(name, "drift", ProfileClient.parametersOf(request)).toResponse();
  }
}
