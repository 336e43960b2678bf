package io.refinery.profiles.api;

import io.refinery.contracts.report.ApiError;
import io.refinery.profiles.ProfileService;
import io.refinery.profiles.query.ProfileQueryService;
import io.refinery.service.cluster.ProfileClient;
import io.refinery.service.gate.AuthenticationFilter;
import io.refinery.service.gate.Caller;
import io.refinery.service.gate.Role;
import io.refinery.service.gate.TokenAuthenticator;
import io.vertx.core.json.Json;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;

/** What the flow service asks on users' behalf. Its OpenAPI document describes the parameters. */
@Path("/api/profiles")
public class ProfilesResource {
  private final ProfileQueryService answers;

  ProfilesResource(ProfileService service) {
    answers = service.answers();
  }

  @GET
  @Path("{topic: [\\w.,-]+}/{view: \\w+}")
  public Response answer(
      @PathParam("topic") String topic,
      @PathParam("view") String view,
      UriInfo request,
      RoutingContext context) {
    Caller caller = AuthenticationFilter.callerOf(context);
    // Only the flow service knows which topics hold what a flow hides.
    if (caller == null || !(TokenAuthenticator.isService(caller) || caller.is(Role.EDITOR))) {
      return new ProfileClient.Answer(
              403, Json.encode(new ApiError("ask the flow service for profiles", List.of())))
          .toResponse();
    }
    return answers.to(topic, view, ProfileClient.parametersOf(request)).toResponse();
  }
}
